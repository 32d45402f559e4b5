package dev.kvetch.capacity.predict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapFinderTest {
    /** Each scrape is "running+waiting", with the KV cache's use after a slash where it is not low. */
    @ParameterizedTest
    @CsvSource({
        "8+0 12+0 16+0 11+0, 16, UNKNOWN",
        "8+0 16+1 13+0 16+3 15+4 16+2, 16, SEEN",
        "16+1 16+3 16+2 19+0, 19, UNKNOWN",
        "16+1/0.97 16+3/0.99 16+2/0.98 16+4/0.99, 16, UNKNOWN",
        "3+2 7+4 12+6 9+3 12+2 5+1 12+1 4+2, 12, UNKNOWN",
        "30+0 8+1 8+2 8+3 8+4 8+5 8+6 8+7 8+8 8+9 8+9 8+9 8+9 8+9 8+9, 8, SEEN"
    })
    void onlyAQueueAtOneBatchSizeWithRoomInTheCacheShowsTheCap(String scrapes, int requests, BatchCap.Source source) {
        CapFinder finder = new CapFinder();
        for (String scrape : scrapes.split(" ", -1)) {
            double[] figures = Stream.of((scrape + "/0.2").split("[+/]", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            finder.add(new Frame.Builder(0, 1)
                    .set(Signal.RUNNING, figures[0])
                    .set(Signal.WAITING, figures[1])
                    .set(Signal.KV_USAGE, figures[2])
                    .build());
        }
        assertThat(finder.cap()).isEqualTo(new BatchCap(requests, source));
    }
}

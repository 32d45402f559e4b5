package dev.kvetch.training.drill;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.runtime.run.ReplaySource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;

/**
 * A part of a recording.
 *
 * @param from counted from the recording's first scrape, as is {@code to}
 */
public record Cut(Path recording, Duration from, Duration to) implements ReplaySource {
    static final Duration END = Duration.ofDays(366);

    static Cut whole(Path recording) {
        return new Cut(recording, Duration.ZERO, END);
    }

    @Override
    public List<String> read(Consumer<Input> sink) throws IOException {
        LongSummaryStatistics all = new LongSummaryStatistics();
        LongSummaryStatistics kept = new LongSummaryStatistics();
        List<String> warnings = ReplaySource.of(recording).read(input -> {
            boolean measured = input instanceof Scrape || input instanceof Input.StoredFrame;
            if (measured) {
                all.accept(input.time());
            }
            long since = all.getCount() == 0 ? 0 : input.time() - all.getMin();
            boolean inside = since >= from.toMillis() && since <= to.toMillis();
            if (inside && measured) {
                kept.accept(input.time());
            }
            // Settings hold from the start, whatever part is taken.
            if (inside || (input instanceof Input.SiteChanged && since < from.toMillis())) {
                sink.accept(input);
            }
        });
        if (kept.getCount() == 0) {
            throw new IOException("the recording is " + Unit.SECONDS.format((all.getMax() - all.getMin()) / 1000.0)
                    + " long, and has no scrape between \"from\" and \"to\"");
        }
        return warnings;
    }

    /** Its file's name could give the answer away. */
    @Override
    public String name() {
        return "the recording";
    }
}

package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.runtime.pipeline.Traces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real vLLM scrape whose counters rise evenly and for ever, so that the true rates are known. */
final class SteadyScrapes {
    static final double OUTPUT_TOKENS_A_SECOND = 500;

    private static final String OUTPUT_TOKENS = "vllm:generation_tokens_total";
    private static final String OUTPUT_TOKENS_PLACE = "<output>";

    private final List<String> first;
    private final List<String> second;
    private String[] aroundOutput = {};
    private long wordedSecond = -1;

    SteadyScrapes() throws IOException {
        List<byte[]> bodies = Traces.bodiesOf(Path.of("src/test/resources/traces/vllm-09.jsonl.gz"));
        IntFunction<List<String>> lines =
                scrape -> new String(bodies.get(scrape), UTF_8).lines().toList();
        IntFunction<List<String>> finished = scrape -> lines.apply(scrape).stream()
                .filter(line -> line.startsWith("vllm:request_success_total"))
                .toList();
        // A second in which a request ends gives every figure.
        int busy = IntStream.range(bodies.size() / 2, bodies.size())
                .filter(scrape -> !finished.apply(scrape).equals(finished.apply(scrape + 1)))
                .findFirst()
                .orElseThrow();
        first = lines.apply(busy);
        second = lines.apply(busy + 1);
    }

    /** Output rises by the millisecond. The other counters repeat one second of the recording, each second. */
    String after(long millis) {
        if (millis / 1000 != wordedSecond) {
            wordedSecond = millis / 1000;
            aroundOutput = IntStream.range(0, first.size())
                    .mapToObj(this::line)
                    .collect(Collectors.joining("\n", "", "\n"))
                    .split(OUTPUT_TOKENS_PLACE, -1);
        }
        return String.join(String.valueOf(Math.floor(OUTPUT_TOKENS_A_SECOND * millis / 1000)), aroundOutput);
    }

    private String line(int number) {
        String line = first.get(number);
        int value = line.lastIndexOf(' ') + 1;
        if (!line.matches("[\\w:]+_(total|bucket|sum|count)[{ ].*")) {
            return line;
        }
        double from = Double.parseDouble(line.substring(value));
        double rise = Double.parseDouble(second.get(number).substring(value)) - from;
        return line.substring(0, value)
                + (line.startsWith(OUTPUT_TOKENS) ? OUTPUT_TOKENS_PLACE : String.valueOf(from + rise * wordedSecond));
    }
}

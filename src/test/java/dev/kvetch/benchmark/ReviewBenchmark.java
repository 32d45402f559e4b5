package dev.kvetch.benchmark;

import dev.kvetch.Fixtures;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.storage.history.History;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Times {@code kvetch review} on a month of 50 replicas of five models, with 100 incidents and 30 changes, the JVM's
 * start included. Each minute is a real one of vLLM's. The argument is a folder for the history, which is kept for the next run.
 */
public final class ReviewBenchmark {
    private static final int REPLICAS = 50;
    private static final int MINUTES = 30 * 24 * 60;
    private static final long MINUTE = 60_000;
    private static final long END = 1_790_000_000_000L / MINUTE * MINUTE;

    private ReviewBenchmark() {}

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of(args.length > 0 ? args[0] : "target/review-benchmark"));
        if (Files.notExists(folder.resolve("history.db"))) {
            record(folder);
        }
        for (int run = 0; run < 3; run++) {
            ProcessBuilder review = new ProcessBuilder(
                            "packaging/kvetch", "review", "--json", "--last", "month", "--to", String.valueOf(END))
                    .redirectError(ProcessBuilder.Redirect.INHERIT);
            review.environment()
                    .putAll(Map.of(
                            "KVETCH_HOME",
                            folder.toString(),
                            "KVETCH_CLASS_PATH",
                            System.getProperty("java.class.path")));
            long began = System.nanoTime();
            JsonNode answer =
                    JsonMapper.shared().readTree(review.start().getInputStream().readAllBytes());
            System.out.printf(
                    Locale.ROOT,
                    "%.1f s for %d models, %d incidents and %d changes; %.1f%% covered%n",
                    (System.nanoTime() - began) / 1e9,
                    answer.path("models").size(),
                    answer.findValues("incidents").stream()
                            .mapToInt(JsonNode::size)
                            .sum(),
                    answer.findValues("changes").stream()
                            .mapToInt(JsonNode::size)
                            .sum(),
                    100 * answer.path("covered").asDouble());
        }
    }

    private static void record(Path folder) throws IOException {
        List<Observation> seconds = new ArrayList<>();
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        pipeline.listen(event -> {
            if (event instanceof PipelineEvent.Observed observed) {
                seconds.add(observed.observation());
            }
        });
        RecordingReader.read(Fixtures.resource("traces/vllm-03.jsonl.gz"), pipeline::accept);
        Incident overload = pipeline.review().get(0);
        Frame minute = Frame.over(
                seconds.subList(1, 61).stream().map(Observation::frame).toList());
        List<Subject> replicas = IntStream.range(0, REPLICAS)
                .mapToObj(i -> named(seconds.get(0).subject(), i))
                .toList();
        try (History history = History.open(folder.resolve("history.db"), Long.MAX_VALUE - 1)) {
            for (int i = 1; i <= MINUTES; i++) {
                long time = END - (MINUTES - i) * MINUTE - 1000;
                Frame frame = at(time, minute);
                replicas.forEach(replica -> history.add("", new Observation(replica, frame)));
                if (i % (MINUTES / 100) == 200) {
                    List<String> sources = IntStream.range(0, 5)
                            .mapToObj(peer -> "r" + (time / MINUTE + 5L * peer) % REPLICAS)
                            .toList();
                    history.add(
                            "", time, moved(overload, i, sources, time), Optional.empty(), IncidentWording::sentences);
                }
                if (i % (MINUTES / 30) == 700) {
                    history.add(
                            "",
                            new Event(time, "", Event.Kind.CHANGE, "Rolled out a new image of model-" + i / 1440 % 5));
                }
                if (i % 20 == 0) {
                    history.begins(origin -> true);
                }
            }
        }
    }

    private static Subject named(Subject like, int number) {
        return new Subject(
                "r" + number,
                "r" + number,
                like.profile(),
                like.engine(),
                like.engineName(),
                "model-" + number % 5,
                like.inFrontOf(),
                like.device(),
                like.gpus(),
                like.origins(),
                like.lacking(),
                like.recorded(),
                like.remedies(),
                like.placement());
    }

    private static Frame at(long time, Frame minute) {
        Frame.Builder frame = new Frame.Builder(time, 60).addDistributions(minute);
        for (Signal signal : Signal.ALL.subList(Signal.DISTRIBUTIONS, Signal.ALL.size())) {
            frame.set(signal, minute.value(signal));
            if (minute.high(signal) > minute.low(signal)) {
                frame.range(signal, minute.low(signal), minute.mean(signal), minute.high(signal));
            }
        }
        return frame.build();
    }

    private static Incident moved(Incident like, int id, List<String> sources, long end) {
        long opened = end - 20 * MINUTE;
        return new Incident(
                id,
                sources,
                opened,
                OptionalLong.of(end),
                List.of(new Incident.Verdict(opened, like.cause(), Severity.WARNING)),
                like.explanation(),
                List.of(),
                Optional.empty(),
                Details.none(opened, sources.get(0)));
    }
}

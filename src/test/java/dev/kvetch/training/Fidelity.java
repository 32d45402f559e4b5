package dev.kvetch.training;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.training.fleet.VirtualScraper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs the simulator with the settings that real vLLM servers were recorded with, and prints the comparison that
 * docs/simulator.md holds. Arguments: the file of episodes, and the folder of their recordings.
 */
public final class Fidelity {
    static final List<Kpi> COMPARED = List.of(Kpi.OUTPUT_TOKENS, Kpi.RUNNING, Kpi.ITL, Kpi.KV_USAGE);

    private static final List<Kpi> ORDERED = List.of(
            Kpi.OUTPUT_TOKENS,
            Kpi.RUNNING,
            Kpi.ITL,
            Kpi.KV_USAGE,
            Kpi.WAITING,
            Kpi.TTFT,
            Kpi.PREEMPTIONS,
            Kpi.PREFIX_HIT_RATE,
            Kpi.SPEC_ACCEPTANCE,
            Kpi.PROMPT_LENGTH);
    private static final int SEEDS = 9;
    private static final int LEAST_LEAD = 3;
    private static final Duration WINDOW = Duration.ofSeconds(5);

    /** The recordings warm up for this long. */
    private static final double WARM_UP = 12;

    /**
     * @param ratios simulated over real, for the whole recording
     * @param pairs the pairs of signals that moved some seconds apart in the recording
     * @param reversed those of them that the simulator moves in the other order, or not at all
     */
    record Comparison(String name, String cause, Map<Kpi, Double> ratios, int pairs, List<String> reversed) {}

    private Fidelity() {}

    public static void main(String[] args) throws IOException {
        System.out.println(
                "| Recording | Throughput | Running | Mean ITL | KV use | Pairs in order |\n|---|---|---|---|---|---|");
        for (Comparison one : compare(Path.of(args[0]), Path.of(args[1]))) {
            System.out.println("| " + one.name().replace("vllm-", "") + " `" + one.cause() + "` | "
                    + COMPARED.stream()
                            .map(kpi -> String.format(
                                    Locale.ROOT, "%+.0f%%", 100 * (one.ratios().get(kpi) - 1)))
                            .collect(joining(" | "))
                    + " | "
                    + (one.pairs() == 0 ? "–" : one.pairs() - one.reversed().size() + " of " + one.pairs()) + " |");
            one.reversed().forEach(System.err::println);
        }
    }

    static List<Comparison> compare(Path episodes, Path traces) throws IOException {
        List<JsonNode> truths = Files.readAllLines(traces.resolve("truth.jsonl")).stream()
                .map(JsonMapper.shared()::readTree)
                .toList();
        List<Comparison> all = new ArrayList<>();
        for (String line : Files.readAllLines(episodes)) {
            JsonNode episode = JsonMapper.shared().readTree(line);
            String file = episode.path("name").asString() + ".jsonl.gz";
            List<Scrape> scrapes = new ArrayList<>();
            RecordingReader.read(traces.resolve(file), entry -> scrapes.add((Scrape) entry));
            long start = scrapes.get(0).time();
            double onset = truths.stream()
                    .filter(truth -> truth.path("trace").asString().equals(file)
                            && truth.path("onset").isNumber())
                    .findFirst()
                    .map(truth -> (truth.path("onset").asLong() - start) / 1000.0)
                    .orElse(episode.path("baseline").asDouble());
            long outage =
                    scrapes.stream().filter(Scrape.Failure.class::isInstance).count();
            Scenario scenario = scenario(episode, onset, (double) outage);
            List<List<Readings>> runs = IntStream.rangeClosed(1, SEEDS)
                    .mapToObj(seed -> readings(sink -> VirtualScraper.run(
                            new SimulatedFleet(scenario, seed, -WARM_UP, start),
                            start,
                            0,
                            scrapes.size(),
                            Duration.ofSeconds(1),
                            sink,
                            time -> {})))
                    .toList();
            all.add(compare(episode, readings(scrapes::forEach), runs, (int) onset));
        }
        return all;
    }

    private static Comparison compare(JsonNode episode, List<Readings> real, List<List<Readings>> runs, int onset) {
        Map<Kpi, Double> ratios = new EnumMap<>(Kpi.class);
        COMPARED.forEach(kpi -> ratios.put(
                kpi, runs.stream().mapToDouble(run -> mean(run, kpi)).average().orElseThrow() / mean(real, kpi)));
        int end = onset + episode.path("duration").asInt();
        int pairs = 0;
        List<String> reversed = new ArrayList<>();
        for (Kpi first : episode.path("cause").asString().equals("none") ? List.<Kpi>of() : ORDERED) {
            for (Kpi second : ORDERED) {
                double lead = moved(real, second, onset, end) - moved(real, first, onset, end);
                if (Double.isFinite(lead) && lead >= LEAST_LEAD) {
                    pairs++;
                    if (runs.stream()
                                    .filter(run -> moved(run, first, onset, end) < moved(run, second, onset, end))
                                    .count()
                            <= SEEDS / 2) {
                        reversed.add(episode.path("name").asString() + ": " + first.id() + " before " + second.id()
                                + " by " + lead + " s");
                    }
                }
            }
        }
        return new Comparison(
                episode.path("name").asString(), episode.path("cause").asString(), ratios, pairs, reversed);
    }

    /** ITL is weighed by its count, so that it is the mean of all gaps. */
    private static double mean(List<Readings> run, Kpi kpi) {
        double sum = 0;
        double weights = 0;
        for (Readings readings : run) {
            if (Double.isFinite(readings.get(kpi).figure())) {
                double weight = readings.get(kpi) instanceof Reading.Spread spread
                        ? spread.observed().count()
                        : 1;
                sum += weight * readings.get(kpi).figure();
                weights += weight;
            }
        }
        return sum / weights;
    }

    /** The second at which it first lay further outside its healthy range than that range is wide, for longer than one stray request could keep it there; infinite if it never did. */
    private static double moved(List<Readings> run, Kpi kpi, int onset, int end) {
        DoubleSummaryStatistics healthy = run.subList((int) WINDOW.toSeconds(), onset).stream()
                .mapToDouble(readings -> readings.get(kpi).figure())
                .filter(Double::isFinite)
                .summaryStatistics();
        double margin =
                Math.max(healthy.getMax() - healthy.getMin(), kpi == Kpi.WAITING ? 2 : 0.1 * healthy.getAverage());
        IntPredicate outside = second -> {
            double figure = run.get(second).get(kpi).figure();
            return healthy.getCount() > 0 && (figure > healthy.getMax() + margin || figure < healthy.getMin() - margin);
        };
        int lasting = (int) WINDOW.toSeconds() + 2;
        return IntStream.range(onset, Math.min(end, run.size() - lasting))
                .filter(second -> IntStream.range(second, second + lasting).allMatch(outside))
                .asDoubleStream()
                .findFirst()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private static List<Readings> readings(Consumer<Consumer<Scrape>> source) {
        Pipeline pipeline =
                new Pipeline(Fixtures.PROFILES, Fixtures.SITE.withTiming(Duration.ofSeconds(1), WINDOW), false);
        List<Readings> all = new ArrayList<>();
        source.accept(scrape -> {
            if (!scrape.source().equals(SimulatedFleet.EXPORTER)) {
                pipeline.accept(scrape);
                all.add(pipeline.snapshot(scrape.time()).replicas().get(0).readings());
            }
        });
        return all;
    }

    /** Each setting is the episode's own, under the simulator's name for it. */
    private static Scenario scenario(JsonNode episode, double onset, double outage) {
        JsonNode engine = episode.path("engine");
        Map<String, Object> settings = new TreeMap<>(Map.of(
                "length-spread",
                0.55,
                "max-tokens",
                2048,
                "max-batch",
                engine.path("max-num-seqs"),
                "step-tokens",
                engine.path("max-num-batched-tokens"),
                "memory-share",
                engine.path("gpu-memory-utilization"),
                "draft-tokens",
                engine.path("speculative-config").path("num_speculative_tokens").asInt(0)));
        settings.putAll(translated(episode.path("traffic"), outage));
        settings.putAll(translated(episode.path("knobs"), outage));
        String yaml = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "gpu",
                        episode.path("device").asString().replace("a100", "a100-40gb"),
                        "variation",
                        0,
                        "settings",
                        settings,
                        "faults",
                        List.of(Map.of(
                                "at",
                                onset,
                                "for",
                                outage > 0 ? outage : episode.path("duration").asDouble(),
                                "settings",
                                translated(episode.path("change"), outage)))));
        return Scenario.read("episode", Yaml.read("episode", yaml.getBytes(UTF_8)));
    }

    private static Map<String, Object> translated(JsonNode given, double outage) {
        Map<String, Object> settings = new TreeMap<>();
        given.properties().forEach(one -> {
            switch (one.getKey()) {
                case "restart_after" -> settings.put("down", outage > 0);
                case "giant_every" -> settings.put("huge-prompt-every", one.getValue());
                case "giant_tokens" -> settings.put("huge-prompt-tokens", one.getValue());
                case "shared" -> settings.put("shared", one.getValue().asBoolean() ? 1 : 0);
                case "stall" -> settings.put("stalled", true);
                case "slowdown" ->
                    settings.put("clock", Math.round(100 / one.getValue().asDouble()) + "%");
                default -> settings.put(one.getKey(), one.getValue());
            }
        });
        return settings;
    }
}

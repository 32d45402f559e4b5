package dev.kvetch.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A fault to be found with the verdict hidden.
 *
 * @param name what it may be called without giving it away
 * @param causes none when nothing is wrong
 * @param truth what happened, in words
 * @param setup empty for a recording
 */
public record Drill(String name, Set<Cause> causes, String truth, Optional<SimulatedSource.Setup> setup) {
    /** The trainee is paged this long after the fault. */
    private static final double LATE_SECONDS = 45;

    private static final String ANSWERS_FILE = "truth.jsonl";

    /** A code has no dot and no slash. */
    public static boolean namesFile(String codeOrFile) {
        return codeOrFile.matches(".*[./\\\\].*");
    }

    /** Always the built-in scenario, so that a file in one trainee's folder cannot make theirs another drill. */
    public static Drill of(DrillCode code) {
        return of("Drill " + code.text(), Home.builtIn("profiles/scenarios/" + code.scenario() + ".yaml"), code.seed());
    }

    /** Every drill has a gateway, or its presence would give one away. */
    public static Drill of(String name, Home.Resource file, long seed) {
        Yaml yaml = file.yaml();
        Scenario given = Scenario.read(file.id(), yaml);
        Set<Cause> causes = causes(yaml)
                .orElseThrow(
                        () -> yaml.mistake("a drill needs its answer, such as \"causes: load\" or \"causes: none\""));
        return new Drill(
                name,
                causes,
                given.description(),
                Optional.of(new SimulatedSource.Setup(
                        given.with(given.gpuRefresh(), true, given.faults()).lasting(),
                        seed,
                        given.firstFault().orElse(0) + LATE_SECONDS)));
    }

    /** A scenario's answer, if it has one. */
    public static Optional<Set<Cause>> causes(Yaml scenario) {
        return scenario.get("causes")
                .map(all -> all.items().stream()
                        .flatMap(cause -> cause.as(Drill::cause).stream())
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** Its answer is in a {@code truth.jsonl} beside it, or else is Kvetch's own verdict. */
    public static Drill of(Path recording, List<Incident> incidents) {
        Set<Cause> causes = EnumSet.noneOf(Cause.class);
        Optional<JsonNode> known = answerBeside(recording);
        if (known.isPresent()) {
            cause(known.get().path("cause").asString("")).ifPresent(causes::add);
            return new Drill(
                    "A recording",
                    causes,
                    Text.line(known.get().path("note").asString("").replaceFirst("(?s) Observed, .*", ""), 400),
                    Optional.empty());
        }
        Optional<Incident> worst = incidents.stream()
                .filter(incident -> incident.severity() != Severity.INFO)
                .max(Comparator.comparing(Incident::severity));
        worst.ifPresent(incident -> {
            causes.add(incident.cause());
            incident.explanation().also().ifPresent(causes::add);
        });
        return new Drill(
                "A recording",
                causes,
                "No answer came with it, so this is Kvetch's own verdict: "
                        + worst.map(IncidentWording::headline).orElse("nothing was wrong") + ".",
                Optional.empty());
    }

    /** The standard remedies, best first. None means that waiting is right, or that no remedy is known. */
    static List<Remedy> remediesFor(Cause cause) {
        return switch (cause) {
            case LOAD -> List.of(Remedy.RAISE_BATCH_CAP, Remedy.ADD_REPLICA);
            case LONG_PROMPTS -> List.of(Remedy.CAP_PROMPTS);
            case KV_PRESSURE -> List.of(Remedy.MORE_KV, Remedy.QUANTISE_KV, Remedy.ADD_REPLICA);
            case CACHE_MISS -> List.of(Remedy.SHARE_PREFIXES);
            case PREFILL_STALL -> List.of(Remedy.CHUNKED_PREFILL, Remedy.CAP_PROMPTS);
            case BANDWIDTH -> List.of(Remedy.CAP_PROMPTS, Remedy.QUANTISE_KV, Remedy.ADD_REPLICA);
            case SPEC_DECODE -> List.of(Remedy.SPECULATION_OFF);
            case SLOW_DEVICE -> List.of(Remedy.DRAIN);
            case HOST_BOUND -> List.of(Remedy.MORE_CPU, Remedy.DRAIN);
            case STALL, ERRORS, UNREACHABLE, KV_LEAK -> List.of(Remedy.RESTART);
            case ROUTING_SKEW -> List.of(Remedy.EVEN_ROUTING);
            case GATEWAY -> List.of(Remedy.FIX_GATEWAY);
            case LONG_ANSWERS -> List.of(Remedy.CAP_ANSWERS, Remedy.RAISE_BATCH_CAP);
            case KV_TRANSFER -> List.of(Remedy.FIX_LINK);
            case ADAPTER_SLOTS -> List.of(Remedy.MORE_SLOTS);
            case FRONT_END -> List.of(Remedy.MORE_CPU, Remedy.ADD_REPLICA);
            case SETTING -> List.of(Remedy.ROLL_BACK);
            case RESTART, UNEXPLAINED -> List.of();
        };
    }

    /** The first standard remedy for each of its causes. */
    public List<Remedy> key() {
        return causes.stream()
                .flatMap(cause -> remediesFor(cause).stream().limit(1))
                .distinct()
                .toList();
    }

    /** The replica that is to be drained or restarted, where one is. */
    public int culprit() {
        return setup.stream()
                .flatMap(known -> known.scenario().faults().stream())
                .flatMapToInt(fault -> fault.replica().stream())
                .findFirst()
                .orElse(0);
    }

    private static Optional<Cause> cause(String id) {
        List<String> valid = Stream.concat(Arrays.stream(Cause.values()).map(Cause::id), Stream.of("none"))
                .toList();
        String chosen = Spelling.choose(id, "cause", valid, Function.identity());
        return Arrays.stream(Cause.values())
                .filter(cause -> cause.id().equals(chosen))
                .findFirst();
    }

    private static Optional<JsonNode> answerBeside(Path recording) {
        Path file = recording.resolveSibling(ANSWERS_FILE);
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        List<String> lines =
                Text.decode(Home.Resource.of(file).content()).lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            try {
                JsonNode answer = JsonMapper.shared().readTree(lines.get(line));
                if (answer.path("trace").asString("").equalsIgnoreCase(String.valueOf(recording.getFileName()))) {
                    var unused = cause(answer.path("cause").asString(""));
                    return Optional.of(answer);
                }
            } catch (JacksonException | ConfigException wrong) {
                throw new ConfigException(
                        file + ":" + (line + 1) + ": "
                                + (wrong instanceof ConfigException ? wrong.getMessage() : "not valid JSON"),
                        wrong);
            }
        }
        return Optional.empty();
    }
}

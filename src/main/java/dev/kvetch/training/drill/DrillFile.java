package dev.kvetch.training.drill;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.Demo;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
 * A drill as its author wrote it. It has a scenario or a recording.
 *
 * @param id the same on every laptop, and gives nothing away
 * @param name what it is called on the screen and in the results
 * @param causes its answer; empty to leave that to Kvetch, and an empty set when nothing is wrong
 */
public record DrillFile(
        String id,
        String name,
        Optional<Set<Cause>> causes,
        Words words,
        Optional<Scenario> scenario,
        long seed,
        Optional<Cut> cut) {
    private static final String ANSWERS_FILE = "truth.jsonl";
    private static final int MOST_HINTS = 5;
    private static final int LONGEST_TEXT = 1000;

    /** Whatever is empty here is filled from the runs. */
    public record Words(String briefing, List<String> hints, String debrief) {}

    /** A code has no dot and no slash. */
    public static boolean namesFile(String codeOrFile) {
        return codeOrFile.matches(".*[./\\\\].*");
    }

    /** Always the built-in scenario, so that a file in one pupil's folder cannot make theirs another drill. */
    public static DrillFile of(DrillCode code) {
        DrillFile file = of(Home.builtIn("profiles/scenarios/" + code.scenario() + ".yaml"));
        return file.as(code.text(), code.text(), code.seed());
    }

    /** A scenario, a file that names a recording, or a recording. */
    public static DrillFile of(Path file) {
        return file.toString().matches("(?i).*\\.ya?ml") ? of(Home.Resource.of(file)) : ofRecording(file);
    }

    public static DrillFile of(Home.Resource file) {
        Yaml yaml = file.yaml();
        String id = Digest.of(Text.decode(file.content())
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList());
        Optional<Cut> cut = yaml.get("recording")
                .map(recording -> cut(yaml, Path.of(file.origin()).resolveSibling(recording.as(DrillFile::path))));
        Optional<Scenario> scenario = cut.isPresent() ? Optional.empty() : Optional.of(Scenario.read(file.id(), yaml));
        if (scenario.filter(Scenario::repeats).isPresent()) {
            throw yaml.require("repeat").mistake("a scenario whose faults come and go again is no drill");
        }
        List<String> hints =
                yaml.texts("hints").stream().map(DrillFile::paragraph).toList();
        if (hints.size() > MOST_HINTS) {
            throw yaml.require("hints").mistake("a drill has " + MOST_HINTS + " hints at most");
        }
        Words words = new Words(
                paragraph(yaml.text("briefing", "")),
                hints,
                paragraph(yaml.text("debrief", yaml.text("description", ""))));
        return new DrillFile(id, shortName(id), causes(yaml), words, scenario, Demo.DEFAULT_SEED, cut);
    }

    /** A scenario's answer, if it has one. */
    public static Optional<Set<Cause>> causes(Yaml scenario) {
        return scenario.get("causes")
                .map(all -> all.items().stream()
                        .flatMap(cause -> cause.as(DrillFile::cause).stream())
                        .collect(Collectors.toCollection(TreeSet::new)));
    }

    public DrillFile as(String otherId, String otherName, long otherSeed) {
        return new DrillFile(otherId, otherName, causes, words, scenario, otherSeed, cut);
    }

    private static Cut cut(Yaml yaml, Path recording) {
        yaml.version(1)
                .keys("version", "description", "causes", "briefing", "hints", "debrief", "recording", "from", "to");
        Function<String, Duration> offset = text -> Duration.ofMillis(Math.round(1000 * Quantities.seconds(text)));
        Cut cut = new Cut(
                recording,
                yaml.get("from", offset).orElse(Duration.ZERO),
                yaml.get("to", offset).orElse(Cut.END));
        if (cut.to().compareTo(cut.from()) <= 0) {
            throw yaml.mistake("\"to\" must be later than \"from\"");
        }
        return cut;
    }

    private static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException wrong) {
            throw new ConfigException("that is no name of a file", wrong);
        }
    }

    /** Its answer is in a {@code truth.jsonl} beside it, if anywhere. */
    private static DrillFile ofRecording(Path recording) {
        Optional<JsonNode> known = answerBeside(recording);
        String id = Digest.ofStart(recording);
        return new DrillFile(
                id,
                shortName(id),
                known.map(answer -> Set.copyOf(
                        cause(answer.path("cause").asString("")).stream().toList())),
                new Words(
                        "",
                        List.of(),
                        known.map(answer -> paragraph(
                                        answer.path("note").asString("").replaceFirst("(?s) Observed, .*", "")))
                                .orElse("")),
                Optional.empty(),
                0,
                Optional.of(Cut.whole(recording)));
    }

    private static String shortName(String id) {
        return id.substring(0, 6).toUpperCase(Locale.ROOT);
    }

    private static String paragraph(String text) {
        return Text.line(text, LONGEST_TEXT).strip();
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

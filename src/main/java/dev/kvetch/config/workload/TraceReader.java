package dev.kvetch.config.workload;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a trace of times and lengths, such as Azure's or Mooncake's. */
final class TraceReader {
    private static final String MOONCAKE_PROMPT = "inputlength";

    // Names are compared without their case, spaces and underscores.
    private static final Set<String> TIMES = Set.of("timestamp", "timestampms", "time", "arrivedat");
    private static final Set<String> PROMPTS =
            Set.of("contexttokens", MOONCAKE_PROMPT, "inputtokens", "prompttokens", "requesttokens");
    private static final Set<String> OUTPUTS =
            Set.of("generatedtokens", "outputlength", "outputtokens", "completiontokens", "responsetokens");
    private static final Set<String> BLOCKS = Set.of("hashids");

    private static final Pattern NOT_A_LETTER = Pattern.compile("[^a-z]");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d*)?([eE][+-]?\\d{1,2})?");

    /** As seconds since 1970 this is the year 5138, so such a time is in milliseconds. */
    private static final double EPOCH_MILLIS = 1e11;

    private final WorkloadFile.Caps caps;
    private final Set<String> unsent = new TreeSet<>();
    private final Map<String, String> foldedNames = new HashMap<>();

    TraceReader(WorkloadFile.Caps caps) {
        this.caps = caps;
    }

    static boolean namesPromptLength(String name) {
        return PROMPTS.contains(folded(name));
    }

    static boolean reads(FileRecord first) {
        ObjectNode fields = FileRecord.fields(first.json());
        return fields.propertyNames().stream()
                        .anyMatch(name -> namesPromptLength(name) || OUTPUTS.contains(folded(name)))
                && Stream.concat(PromptReader.TEXTS.stream(), PromptReader.CONVERSATIONS.stream())
                        .noneMatch(fields::has);
    }

    RequestTrace read(Path file, FileRecords records) {
        boolean timed = records.all().stream()
                .anyMatch(
                        record -> named(FileRecord.fields(record.json()), TIMES).isPresent());
        List<RequestTrace.Arrival> all = records.all().stream()
                .map(record -> record.read(file, unused -> arrival(record, timed)))
                .sorted(Comparator.comparingDouble(RequestTrace.Arrival::at))
                .toList();
        List<RequestTrace.Arrival> later = all.stream()
                .filter(request -> request.at() >= all.get(0).at() + caps.skip().toMillis() / 1000.0)
                .toList();
        List<RequestTrace.Arrival> whole = later.stream()
                .filter(request -> request.promptTokens() > 0 && request.outputTokens() > 0)
                .toList();
        if (whole.isEmpty()) {
            throw new ConfigException(file + " holds no request "
                    + (later.isEmpty()
                            ? "after its first " + Quantities.format(caps.skip())
                            : "with both a prompt and an answer"));
        }
        List<String> changes = new ArrayList<>();
        if (!caps.skip().isZero()) {
            changes.add("skipped: its first " + Quantities.format(caps.skip()));
        }
        cuts(whole, RequestTrace.Arrival::promptTokens, caps.longestPrompt(), "prompt")
                .ifPresent(changes::add);
        cuts(whole, RequestTrace.Arrival::outputTokens, caps.maxTokens(), "answer")
                .ifPresent(changes::add);
        if (whole.size() < later.size()) {
            changes.add("left out: " + Text.count(later.size() - whole.size(), "request") + " with a length of 0");
        }
        List<RequestTrace.Arrival> requests =
                whole.stream().map(request -> request.cutTo(caps)).toList();
        return new RequestTrace(WorkloadFile.origin(file, records, unsent, changes), spread(requests));
    }

    /**
     * A coarse clock gives many requests the same time, and replaying them at once would make bursts that never were. They
     * are spread over one tick of that clock, for which the usual gap between its times stands.
     */
    private static List<RequestTrace.Arrival> spread(List<RequestTrace.Arrival> requests) {
        double[] times = requests.stream()
                .mapToDouble(RequestTrace.Arrival::at)
                .distinct()
                .toArray();
        double tick = times.length < 2
                ? 0
                : Exact.of(IntStream.range(1, times.length).mapToDouble(i -> times[i] - times[i - 1]))
                        .median();
        List<RequestTrace.Arrival> spread = new ArrayList<>();
        for (int group = 0; group < times.length; group++) {
            int first = spread.size();
            int end = first;
            while (end < requests.size() && requests.get(end).at() == times[group]) {
                end++;
            }
            double room = group + 1 < times.length ? Math.min(tick, times[group + 1] - times[group]) : tick;
            for (int i = first; i < end; i++) {
                spread.add(requests.get(i).movedTo(times[group] - times[0] + room * (i - first) / (end - first)));
            }
        }
        return List.copyOf(spread);
    }

    private RequestTrace.Arrival arrival(FileRecord record, boolean timed) {
        ObjectNode fields = FileRecord.fields(record.json());
        String promptName = required(fields, PROMPTS, "the prompt's length, as ContextTokens or input_length");
        String outputName = required(fields, OUTPUTS, "the answer's length, as GeneratedTokens or output_length");
        int prompt = FileRecord.whole(promptName, fields.remove(promptName), 0, ProbeSpec.MOST_PROMPT_TOKENS);
        int output = FileRecord.whole(
                outputName,
                fields.remove(outputName),
                0,
                caps.maxTokens().isPresent() ? ProbeSpec.MOST_PROMPT_TOKENS : ProbeSpec.MOST_TOKENS);
        double at = 0;
        if (timed) {
            String name = required(fields, TIMES, "a timestamp, as the other requests have");
            at = seconds(
                    fields.remove(name).asString(""),
                    folded(name).endsWith("ms") || folded(promptName).equals(MOONCAKE_PROMPT));
        }
        List<Long> blocks = named(fields, BLOCKS)
                .map(fields::remove)
                .map(TraceReader::blocks)
                .orElse(List.of());
        unsent.addAll(fields.propertyNames());
        return new RequestTrace.Arrival(record.line(), at, prompt, output, blocks);
    }

    private static Optional<String> cuts(
            List<RequestTrace.Arrival> requests,
            ToIntFunction<RequestTrace.Arrival> length,
            OptionalInt cap,
            String noun) {
        long count = requests.stream()
                .mapToInt(length)
                .filter(tokens -> tokens > cap.orElse(tokens))
                .count();
        return count == 0
                ? Optional.empty()
                : Optional.of(Text.count(count, noun) + " cut to " + cap.orElseThrow() + " tokens");
    }

    /** A list, or in CSV the text of one. */
    private static List<Long> blocks(JsonNode ids) {
        if (ids.isArray() && ids.valueStream().allMatch(JsonNode::canConvertToLong)) {
            return ids.valueStream().map(JsonNode::longValue).toList();
        }
        try {
            return Stream.of(ids.toString().split("[\\[\\]\",\\s]+", -1))
                    .filter(id -> !id.isEmpty())
                    .map(Long::valueOf)
                    .toList();
        } catch (NumberFormatException wrong) {
            throw new ConfigException("hash_ids must be a list of whole numbers", wrong);
        }
    }

    /** Only the differences between times matter, so one with no zone is taken as UTC. */
    private static double seconds(String time, boolean numbersAreMillis) {
        if (NUMBER.matcher(time).matches()) {
            double number = Double.parseDouble(time);
            return numbersAreMillis || number >= EPOCH_MILLIS ? number / 1000 : number;
        }
        try {
            TemporalAccessor parsed =
                    DateTimeFormatter.ISO_DATE_TIME.parse(time.replace('/', '-').replaceFirst(" +", "T"));
            Instant instant = parsed.isSupported(ChronoField.OFFSET_SECONDS)
                    ? Instant.from(parsed)
                    : LocalDateTime.from(parsed).toInstant(ZoneOffset.UTC);
            return instant.getEpochSecond() + instant.getNano() / 1e9;
        } catch (DateTimeException wrong) {
            throw new ConfigException(
                    "\"" + Text.line(time, 40) + "\" is not a time; write it as 2023-11-16 18:15:46.68, or as a number",
                    wrong);
        }
    }

    private String required(ObjectNode fields, Set<String> names, String what) {
        return named(fields, names).orElseThrow(() -> new ConfigException("it needs " + what));
    }

    private Optional<String> named(ObjectNode fields, Set<String> names) {
        return fields.propertyNames().stream()
                .filter(name -> names.contains(foldedNames.computeIfAbsent(name, TraceReader::folded)))
                .findFirst();
    }

    private static String folded(String name) {
        return NOT_A_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}

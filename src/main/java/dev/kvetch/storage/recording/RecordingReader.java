package dev.kvetch.storage.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.format.LineV1;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a recording: JSON Lines in time order, a line per scrape, gzipped or not. It skips fields and kinds of line that it does not know, and reads a file that was cut off up to the cut.
 */
public final class RecordingReader {
    /** A body at the limit, with room for JSON's escapes. */
    private static final int LONGEST_LINE = Target.MAX_BODY * 3 / 2;

    private static final long FAR_AHEAD_MILLIS = 60_000;
    private static final int MOST_NAMED = 5;
    private static final JsonMapper JSON = JsonMapper.builder(tools.jackson.core.json.JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(LONGEST_LINE)
                            .build())
                    .build())
            .build();

    private final Consumer<Input> sink;
    private final InputLines lines = new InputLines();
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, Long> newest = new HashMap<>();
    private long lineNumber;
    private long scrapes;
    private long damaged;
    private long lastTime;
    private Optional<Input> heldBack = Optional.empty();
    private long heldBackLine;
    private String firstDamage = "";

    private RecordingReader(Consumer<Input> sink) {
        this.sink = sink;
    }

    /**
     * @return warnings about what had to be left out
     * @throws IOException with a message for the user, when the file is no recording or holds no scrape
     */
    public static List<String> read(Path file, Consumer<Input> sink) throws IOException {
        RecordingReader reader = new RecordingReader(sink);
        try {
            Lines.read(file, LONGEST_LINE, reader::accept);
        } catch (EOFException | ZipException cut) {
            reader.warnings.add(
                    file + " is cut off or damaged after line " + reader.lineNumber + "; it was read up to there");
        } catch (IOException unreadable) {
            throw new IOException(file + ": " + ConfigException.reason(unreadable), unreadable);
        }
        reader.heldBack.ifPresent(reader::deliver);
        if (reader.scrapes == 0) {
            throw new IOException(
                    file + " holds no scrape" + (reader.damaged > 0 ? " (" + reader.firstDamage + ")" : "")
                            + "; a recording is JSON Lines, plain or gzipped, each with \"t\", \"source\" and \"body\"");
        }
        if (reader.damaged > 0) {
            reader.warnings.add(
                    file + ": skipped " + Text.count(reader.damaged, "damaged line") + " (" + reader.firstDamage + ")");
        }
        return List.copyOf(reader.warnings);
    }

    /** A line that is not UTF-8, as after an editor saved it in another code page, is read with what can be made of it. */
    private static JsonNode parse(byte[] line, int length) {
        try {
            return JSON.readTree(line, 0, length);
        } catch (JacksonException perhapsNotUtf8) {
            return JSON.readTree(
                    new String(line, 0, length, UTF_8).replace("\uFEFF", "").strip());
        }
    }

    private void accept(byte[] line, int length) throws IOException {
        lineNumber++;
        Optional<ScrapeLine> cut = ScrapeLine.of(line, length);
        ObjectNode fields = JSON.createObjectNode();
        try {
            JsonNode json =
                    cut.map(known -> parse(known.rest(), known.rest().length)).orElseGet(() -> parse(line, length));
            if (json.isMissingNode()) {
                return;
            }
            json.properties().stream()
                    .filter(field -> !field.getValue().isNull())
                    .forEach(field -> fields.set(field.getKey().toLowerCase(Locale.ROOT), field.getValue()));
        } catch (JacksonException notJson) {
            skip("is not valid JSON");
            return;
        }
        JsonNode given = fields.path("kind");
        if (!given.isString() && !given.isMissingNode()) {
            return;
        }
        String kind = given.asString("").toLowerCase(Locale.ROOT);
        if (kind.equals("header") && fields.path("version").asInt(1) > LineV1.VERSION) {
            throw new IOException(
                    "it has format version " + fields.path("version").asInt(1) + " and needs a newer Kvetch");
        }
        boolean whole = fields.has("source")
                && (fields.path("body").isString() || fields.has("error"))
                && fields.path("t").isNumber();
        if (!whole && (kind.isEmpty() || kind.equals("scrape"))) {
            skip("lacks \"t\", \"source\", or \"body\" or \"error\"");
            return;
        }
        Optional<Input> input;
        try {
            input = fields.path("t").isNumber() ? lines.read(kind, fields) : Optional.empty();
        } catch (RuntimeException malformed) {
            skip("is not a valid " + (kind.isEmpty() ? "scrape" : kind) + " line");
            return;
        }
        input.map(read -> read instanceof Scrape.Body empty && empty.text().length == 0 && cut.isPresent()
                        ? new Scrape.Body(
                                empty.time(),
                                empty.source(),
                                empty.seconds(),
                                cut.get().body())
                        : read)
                .ifPresent(this::offer);
    }

    /** A line far ahead of the one before is held back. If the next is not as far ahead, its time is wrong. */
    private void offer(Input input) {
        boolean timed = input instanceof Scrape || input instanceof Input.StoredFrame;
        if (heldBack.isPresent() && timed && heldBack.get().time() - input.time() > FAR_AHEAD_MILLIS) {
            skip(heldBackLine, "has a time far ahead of the lines around it");
        } else {
            heldBack.ifPresent(this::deliver);
        }
        heldBack =
                Optional.of(input).filter(held -> timed && scrapes > 0 && input.time() - lastTime > FAR_AHEAD_MILLIS);
        heldBackLine = lineNumber;
        if (heldBack.isEmpty()) {
            deliver(input);
        }
    }

    private void deliver(Input input) {
        String source = null;
        if (input instanceof Scrape scrape) {
            source = scrape.source();
        } else if (input instanceof Input.StoredFrame stored) {
            source = stored.observation().replica();
        }
        if (input instanceof Input.SourceChanged sourceChanged) {
            newest.remove(sourceChanged.source());
        }
        if (input instanceof Input.ClockJump) {
            newest.clear();
        }
        if (source != null && input.time() < newest.merge(source, input.time(), Math::max)) {
            skip("is earlier than one before it, and a recording must be in time order");
            return;
        }
        scrapes += source == null ? 0 : 1;
        lastTime = source == null ? lastTime : input.time();
        sink.accept(input);
    }

    private void skip(String why) {
        skip(lineNumber, why);
    }

    private void skip(long line, String why) {
        if (damaged++ < MOST_NAMED) {
            firstDamage += (damaged > 1 ? "; " : "") + "line " + line + " " + why;
        }
    }
}

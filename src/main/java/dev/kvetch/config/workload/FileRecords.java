package dev.kvetch.config.workload;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/**
 * The records of a file of JSON Lines, one JSON list or CSV, any of which may be gzipped.
 *
 * @param partial whether the file goes on beyond them
 */
record FileRecords(List<FileRecord> all, boolean partial) {
    /** ShareGPT is ten times this, and no sweep sends even this much of it. */
    private static final int MOST_BYTES = 64 * 1024 * 1024;

    private static final int MOST_RECORDS = 200_000;

    /** A spreadsheet may have a title above its header. */
    private static final int MOST_TITLE_LINES = 10;

    /** Python writes an empty cell of a table as a bare NaN. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    static FileRecords read(Path file) {
        byte[] bytes;
        try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file));
                InputStream in = isGzip(raw) ? new GZIPInputStream(raw) : raw) {
            bytes = in.readNBytes(MOST_BYTES);
        } catch (IOException unreadable) {
            throw new ConfigException("cannot read " + file + ": " + ConfigException.reason(unreadable), unreadable);
        }
        boolean cut = bytes.length == MOST_BYTES;
        String text = Text.decode(bytes);
        List<FileRecord> records;
        if (isOneList(text)) {
            records = elements(file, text, cut);
        } else {
            String whole = (cut ? text.substring(0, text.lastIndexOf('\n') + 1) : text).replace("\uFEFF", "");
            records = rows(file, whole).orElseGet(() -> lines(file, whole));
        }
        return new FileRecords(records, cut || records.size() == MOST_RECORDS);
    }

    private static boolean isGzip(BufferedInputStream in) throws IOException {
        in.mark(2);
        int magic = in.read() | in.read() << 8;
        in.reset();
        return magic == GZIPInputStream.GZIP_MAGIC;
    }

    /** A list of records, and not a line that holds one prompt's messages or parts. */
    private static boolean isOneList(String text) {
        String start = text.stripLeading();
        if (!start.startsWith("[")) {
            return false;
        }
        try (JsonParser parser = JSON.createParser(start.lines().findFirst().orElseThrow())) {
            parser.nextToken();
            parser.nextToken();
            JsonNode first = parser.readValueAsTree();
            return first == null || (first.isObject() && !first.has("content") && !first.has("type"));
        } catch (JacksonException spansLines) {
            return true;
        }
    }

    private static List<FileRecord> elements(Path file, String text, boolean cut) {
        List<FileRecord> records = new ArrayList<>();
        ObjectReader reader = JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (JsonParser parser = reader.createParser(text)) {
            parser.nextToken();
            while (records.size() < MOST_RECORDS && parser.nextToken() != JsonToken.END_ARRAY) {
                records.add(new FileRecord(parser.currentTokenLocation().getLineNr(), reader.readTree(parser)));
            }
        } catch (JacksonException wrong) {
            if (!cut) {
                throw new ConfigException(
                        file + " is not valid JSON after its first " + Text.count(records.size(), "record"), wrong);
            }
        }
        return records;
    }

    private static List<FileRecord> lines(Path file, String text) {
        List<FileRecord> records = new ArrayList<>();
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext() && records.size() < MOST_RECORDS; number++) {
            String line = lines.next();
            try {
                if (!line.isBlank()) {
                    records.add(new FileRecord(number, JSON.readTree(line)));
                }
            } catch (JacksonException wrong) {
                throw new ConfigException(
                        file + ", line " + number
                                + ": it is not valid JSON by itself; write one {\"prompt\": \"…\"} on each line"
                                + (records.isEmpty()
                                        ? ", or CSV under the header TIMESTAMP,ContextTokens,GeneratedTokens"
                                        : ""),
                        wrong);
            }
        }
        return records;
    }

    /** Empty unless one of the first lines is the header of a trace. */
    private static Optional<List<FileRecord>> rows(Path file, String text) {
        List<String> head = text.lines()
                .limit(MOST_TITLE_LINES)
                .takeWhile(line -> !line.matches("\\s*[{\\[].*"))
                .toList();
        for (int above = 0; above < head.size(); above++) {
            for (char separator : new char[] {',', ';', '\t', '|'}) {
                if (Stream.of(head.get(above).split(Pattern.quote(String.valueOf(separator)), -1))
                        .anyMatch(TraceReader::namesPromptLength)) {
                    return Optional.of(rows(file, text.lines().skip(above).collect(joining("\n")), separator, above));
                }
            }
        }
        return Optional.empty();
    }

    private static List<FileRecord> rows(Path file, String table, char separator, int linesAbove) {
        List<FileRecord> records = new ArrayList<>();
        List<String> header = List.of();
        int line = linesAbove;
        try (JsonParser parser = CsvMapper.shared()
                .reader(CsvSchema.emptySchema().withColumnSeparator(separator))
                .createParser(table)) {
            while (records.size() < MOST_RECORDS && parser.nextToken() == JsonToken.START_ARRAY) {
                List<String> cells = new ArrayList<>();
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    line = cells.isEmpty()
                            ? linesAbove + parser.currentTokenLocation().getLineNr()
                            : line;
                    cells.add(parser.getString().strip());
                }
                if (header.isEmpty()) {
                    header = cells;
                } else if (!cells.equals(header) && !cells.stream().allMatch(String::isEmpty)) {
                    records.add(row(file, line, header, cells));
                }
            }
        } catch (JacksonException wrong) {
            throw new ConfigException(file + " is not valid CSV from line " + line, wrong);
        }
        return records;
    }

    private static FileRecord row(Path file, int line, List<String> header, List<String> cells) {
        ObjectNode row = JSON.createObjectNode();
        for (int i = 0; i < cells.size(); i++) {
            if (i >= header.size() && !cells.get(i).isEmpty()) {
                throw new ConfigException(file + ", line " + line + ": it has more cells than the header");
            }
            if (!cells.get(i).isEmpty() && !header.get(i).isEmpty()) {
                row.put(header.get(i), cells.get(i));
            }
        }
        return new FileRecord(line, row);
    }
}

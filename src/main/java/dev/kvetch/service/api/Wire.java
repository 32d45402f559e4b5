package dev.kvetch.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Turns the API's records into bytes and back. A field that is left out is read as absent, empty or 0. */
public final class Wire {
    public static final int VERSION = 1;
    public static final String ROOT = "/api/v1/";
    /** The response header in which an export says which neutral name is which, percent-encoded. */
    public static final String NAMES_HEADER = "Kvetch-Names";

    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(usual -> usual.withValueInclusion(JsonInclude.Include.NON_ABSENT))
            .changeDefaultNullHandling(unused -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.AS_EMPTY))
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private Wire() {}

    public static byte[] json(Record value) {
        return JSON.writeValueAsBytes(value);
    }

    /** @throws JacksonException when it is not of that shape */
    public static <T extends Record> T read(byte[] json, Class<T> type) {
        return JSON.readValue(json, type);
    }

    /** A gzip member with one line of JSON. Members can be joined, so one that several consoles get is packed only once. */
    public static byte[] packed(Record value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new FastGzip(bytes)) {
            out.write(json(value));
            out.write('\n');
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** The lines of joined members. */
    public static List<byte[]> unpacked(byte[] members) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(members))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.getBytes(UTF_8))
                    .toList();
        }
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 1 << 14);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}

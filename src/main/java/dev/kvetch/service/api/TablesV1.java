package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;
import static dev.kvetch.storage.format.FormatJson.eachKnown;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.storage.format.FrameCodec;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.SubjectV1;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * What the rest of a message names by its place in a list, so that each is sent once.
 *
 * @param columns each a signal and its bounds
 * @param frames one after the other, as history writes them, in Base64
 */
record TablesV1(
        @JsonProperty("columns") List<List<String>> columns,
        @JsonProperty("frames") String frames,
        @JsonProperty("origins") List<SubjectV1.OriginV1> origins,
        @JsonProperty("readers") List<ReaderV1> readers) {
    /** All that turns a replica's frames into readings. Its window is in seconds. */
    record ReaderV1(
            @JsonProperty("origins") Map<String, Integer> origins,
            @JsonProperty("lacking") Map<String, SubjectV1.MissingV1> lacking,
            @JsonProperty("partial") List<String> partial,
            @JsonProperty("window") double window,
            @JsonProperty("percentiles") String percentiles,
            @JsonProperty("gpu_price") OptionalDouble gpuPrice,
            @JsonProperty("ttft_limit") OptionalDouble ttftLimit,
            @JsonProperty("tpot_limit") OptionalDouble tpotLimit,
            @JsonProperty("engine") String engine) {}

    private record ColumnList(List<List<String>> all) implements FrameCodec.Columns<RuntimeException> {
        @Override
        public int numberOf(String signal, String bounds) {
            all.add(List.of(signal, bounds));
            return all.size();
        }

        @Override
        public Optional<List<String>> column(int number) {
            return Optional.of(all.get(number - 1));
        }
    }

    /** Gathers the tables while a message is made. */
    static final class Writer {
        final IdMapper ids = new IdMapper();

        private final ColumnList columns = new ColumnList(new ArrayList<>());
        private final FrameCodec<RuntimeException> codec = new FrameCodec<>(columns, ids);
        private final okio.Buffer bytes = new okio.Buffer();
        private final IdentityHashMap<Frame, Integer> frames = new IdentityHashMap<>();
        private final Map<Origin, Integer> origins = new LinkedHashMap<>();
        private final Map<KpiReader, Integer> readers = new LinkedHashMap<>();
        /** A trend's points share one reader, which is slow to hash. */
        private final IdentityHashMap<KpiReader, Integer> seen = new IdentityHashMap<>();

        int frame(Frame frame) {
            Integer known = frames.get(frame);
            if (known == null) {
                codec.write(frame, bytes);
                known = frames.size();
                frames.put(frame, known);
            }
            return known;
        }

        int reader(KpiReader reader) {
            return seen.computeIfAbsent(reader, same -> readers.computeIfAbsent(same, unused -> readers.size()));
        }

        TablesV1 done() {
            List<ReaderV1> written =
                    readers.keySet().stream().map(this::written).toList();
            return new TablesV1(
                    columns.all(),
                    Base64.getEncoder().encodeToString(bytes.readByteArray()),
                    origins.keySet().stream()
                            .map(origin -> SubjectV1.OriginV1.from(origin, ids))
                            .toList(),
                    written);
        }

        private ReaderV1 written(KpiReader reader) {
            Exposure exposure = reader.exposure();
            return new ReaderV1(
                    ids.toIds(
                            IdTable.SIGNAL,
                            exposure.origins(),
                            origin -> origins.computeIfAbsent(origin, unused -> origins.size())),
                    ids.toIds(IdTable.SIGNAL, exposure.lacking(), missing -> SubjectV1.MissingV1.from(missing, ids)),
                    exposure.partial().stream()
                            .map(signal -> ids.id(IdTable.SIGNAL, signal))
                            .sorted()
                            .toList(),
                    reader.options().window().toMillis() / 1000.0,
                    ids.id(IdTable.METHOD, reader.options().percentiles()),
                    reader.options().gpuPrice(),
                    reader.options().ttftLimit(),
                    reader.options().tpotLimit(),
                    reader.engineName());
        }
    }

    record Read(IdMapper ids, List<Frame> frames, List<KpiReader> readers) {}

    Read read() {
        IdMapper ids = new IdMapper();
        List<Origin> known = each(origins, origin -> origin.toModel(ids));
        return new Read(
                ids,
                new FrameCodec<>(new ColumnList(columns), ids)
                        .read(Base64.getDecoder().decode(frames)),
                each(
                        readers,
                        reader -> new KpiReader(
                                new Exposure(
                                        ids.fromIds(
                                                IdTable.SIGNAL,
                                                reader.origins(),
                                                place -> Optional.of(known.get(place))),
                                        ids.fromIds(IdTable.SIGNAL, reader.lacking(), missing -> missing.toModel(ids)),
                                        Set.copyOf(eachKnown(
                                                reader.partial(), signal -> ids.find(IdTable.SIGNAL, signal)))),
                                new KpiReader.Options(
                                        Duration.ofMillis(Math.round(reader.window() * 1000)),
                                        ids.get(IdTable.METHOD, reader.percentiles()),
                                        reader.gpuPrice(),
                                        reader.ttftLimit(),
                                        reader.tpotLimit()),
                                reader.engine())));
    }
}

package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.storage.format.IdTable;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Readings, as the frames that they are worked out from where they have such, and else one by one. A console has most of
 * a window's frames from the message before, so a replica costs one frame a scrape.
 */
record ReadingsV1(
        @JsonProperty("basis") Optional<BasisV1> basis,
        @JsonProperty("listed") Optional<ListedV1> listed) {
    /**
     * @param reader absent when it is the one from before
     * @param latest absent when it is the window's last frame
     */
    record BasisV1(
            @JsonProperty("reader") OptionalInt reader,
            @JsonProperty("kept") Overlap kept,
            @JsonProperty("added") List<Integer> added,
            @JsonProperty("latest") OptionalInt latest,

            @JsonProperty("gpu_only") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean gpuOnly) {}

    /** @param all in place of {@code kpis}, when every KPI has the same reading */
    record ListedV1(
            @JsonProperty("time") long time,
            @JsonProperty("seconds") double seconds,
            @JsonProperty("kpis") Map<String, ReadingV1> kpis,
            @JsonProperty("all") Optional<ReadingV1> all) {}

    /** @param before those of the same replica in the message before */
    static ReadingsV1 from(Readings readings, Optional<Readings> before, TablesV1.Writer tables) {
        Readings.Basis basis = readings.basis().orElse(null);
        if (basis == null) {
            Set<Reading> distinct = Set.copyOf(readings.byKpi().values());
            Optional<Reading> all = distinct.stream()
                    .findFirst()
                    .filter(one -> distinct.size() == 1 && readings.byKpi().size() == Kpi.values().length);
            return new ReadingsV1(
                    Optional.empty(),
                    Optional.of(new ListedV1(
                            readings.time(),
                            readings.seconds(),
                            all.isPresent()
                                    ? Map.of()
                                    : tables.ids.toIds(
                                            IdTable.KPI, readings.byKpi(), reading -> ReadingV1.from(reading, tables)),
                            all.map(reading -> ReadingV1.from(reading, tables)))));
        }
        Optional<Readings.Basis> known = before.flatMap(Readings::basis);
        List<Frame> window = basis.window();
        Overlap kept = Overlap.of(known.map(Readings.Basis::window).orElse(List.of()), window);
        boolean sameReader = known.isPresent() && known.get().reader().equals(basis.reader());
        boolean endsWindow = !window.isEmpty() && window.get(window.size() - 1).equals(basis.latest());
        OptionalInt reader = sameReader ? OptionalInt.empty() : OptionalInt.of(tables.reader(basis.reader()));
        return new ReadingsV1(
                Optional.of(new BasisV1(
                        reader,
                        kept,
                        each(kept.added(window), tables::frame),
                        endsWindow ? OptionalInt.empty() : OptionalInt.of(tables.frame(basis.latest())),
                        basis.gpuOnly())),
                Optional.empty());
    }

    Readings toModel(Optional<Readings> before, TablesV1.Read tables) {
        if (basis.isEmpty()) {
            ListedV1 given = listed.orElseThrow();
            Map<Kpi, Reading> byKpi = new EnumMap<>(Kpi.class);
            given.all()
                    .flatMap(reading -> reading.toModel(tables))
                    .ifPresent(reading -> Stream.of(Kpi.values()).forEach(kpi -> byKpi.put(kpi, reading)));
            byKpi.putAll(tables.ids().fromIds(IdTable.KPI, given.kpis(), reading -> reading.toModel(tables)));
            return new Readings(given.time(), given.seconds(), Collections.unmodifiableMap(byKpi));
        }
        BasisV1 given = basis.get();
        Optional<Readings.Basis> known = before.flatMap(Readings::basis);
        List<Frame> window = given.kept()
                .applied(
                        known.map(Readings.Basis::window).orElse(List.of()), each(given.added(), tables.frames()::get));
        KpiReader reader = given.reader().isPresent()
                ? tables.readers().get(given.reader().getAsInt())
                : known.orElseThrow().reader();
        Frame latest = given.latest().isPresent()
                ? tables.frames().get(given.latest().getAsInt())
                : window.get(window.size() - 1);
        return new Readings.Basis(reader, window, latest, given.gpuOnly()).read();
    }
}

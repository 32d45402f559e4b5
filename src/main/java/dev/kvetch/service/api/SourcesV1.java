package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Sources;
import java.util.Optional;

/** Where a replica's or a GPU's figures come from. It is left out when it is what its readings are read from, or else what it was before. */
record SourcesV1(
        @JsonProperty("reader") int reader,
        @JsonProperty("latest") int latest) {
    static Optional<SourcesV1> from(
            Sources sources, Readings readings, Optional<Sources> before, TablesV1.Writer tables) {
        Optional<Sources> usual = readings.basis()
                .map(basis -> basis.reader().sources(basis.latest()))
                .or(() -> before);
        return usual.filter(known -> known.latest().equals(sources.latest())
                                && known.reader().equals(sources.reader()))
                        .isPresent()
                ? Optional.empty()
                : Optional.of(new SourcesV1(tables.reader(sources.reader()), tables.frame(sources.latest())));
    }

    static Sources toModel(
            Optional<SourcesV1> given, Readings readings, Optional<Sources> before, TablesV1.Read tables) {
        return given.map(own ->
                        tables.readers().get(own.reader).sources(tables.frames().get(own.latest)))
                .or(() -> readings.basis().map(basis -> basis.reader().sources(basis.latest())))
                .or(() -> before)
                .orElseThrow();
    }
}

package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;
import static dev.kvetch.storage.format.FormatJson.eachKnown;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Silences, and the models by which they are matched. A silence for an unknown cause is passed over. */
public record AlertStateV1(
        @JsonProperty("silences") List<SilenceV1> silences,
        @JsonProperty("planned") List<SilenceV1> planned,
        @JsonProperty("models") Map<String, String> models) {
    record SilenceV1(
            @JsonProperty("by") String by,
            @JsonProperty("reason") String reason,
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("incident") Optional<String> incident,
            @JsonProperty("cause") Optional<String> cause,
            @JsonProperty("sources") Set<String> sources,
            @JsonProperty("models") Set<String> models) {
        static SilenceV1 from(Silence silence, IdMapper ids) {
            return new SilenceV1(
                    silence.by(),
                    silence.reason(),
                    silence.span().from(),
                    silence.span().to(),
                    silence.incident(),
                    silence.cause().map(known -> ids.id(IdTable.CAUSE, known)),
                    new TreeSet<>(silence.sources()),
                    new TreeSet<>(silence.models()));
        }

        Optional<Silence> toModel(IdMapper ids) {
            Optional<Cause> known = cause.flatMap(id -> ids.find(IdTable.CAUSE, id));
            return Optional.of(new Silence(
                            by, reason, new Span(from, to), incident, known, Set.copyOf(sources), Set.copyOf(models)))
                    .filter(silence -> known.isPresent() == cause.isPresent());
        }
    }

    public static AlertStateV1 from(AlertState state, IdMapper ids) {
        return new AlertStateV1(
                each(state.silences(), silence -> SilenceV1.from(silence, ids)),
                each(state.planned(), silence -> SilenceV1.from(silence, ids)),
                new TreeMap<>(state.models()));
    }

    public AlertState toModel(IdMapper ids) {
        return new AlertState(
                eachKnown(silences, silence -> silence.toModel(ids)),
                eachKnown(planned, silence -> silence.toModel(ids)),
                Map.copyOf(models));
    }
}

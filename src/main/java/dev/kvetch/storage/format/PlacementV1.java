package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.site.Declared;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A replica's role, labels and settings. A release that does not know the field skips it. */
record PlacementV1(
        @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("role")
        Optional<String> role,

        @JsonProperty("labels") Map<String, String> labels,
        @JsonProperty("settings") Map<String, String> settings) {

    /** Empty when there is nothing to say. */
    static Optional<PlacementV1> from(Declared declared, IdMapper ids) {
        return declared.equals(Declared.NOTHING)
                ? Optional.empty()
                : Optional.of(new PlacementV1(
                        declared.role().map(role -> ids.id(IdTable.ROLE, role)),
                        new TreeMap<>(declared.labels()),
                        new TreeMap<>(declared.settings())));
    }

    static Optional<PlacementV1> from(Placement placement, IdMapper ids) {
        return from(
                new Declared(
                        Optional.of(placement.role()).filter(role -> role != Role.BOTH),
                        placement.labels(),
                        placement.settings()),
                ids);
    }

    Declared toDeclared(IdMapper ids) {
        return new Declared(role.flatMap(id -> ids.find(IdTable.ROLE, id)), printable(labels), printable(settings));
    }

    Placement toPlacement(IdMapper ids) {
        Declared stored = toDeclared(ids);
        return new Placement(stored.role().orElse(Role.BOTH), Optional.empty(), stored.labels(), stored.settings());
    }

    private static Map<String, String> printable(Map<String, String> stored) {
        Map<String, String> texts = new TreeMap<>();
        stored.forEach((name, value) -> texts.put(Text.line(name, 300), Text.line(value, 300)));
        return Collections.unmodifiableMap(texts);
    }
}

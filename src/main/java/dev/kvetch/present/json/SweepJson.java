package dev.kvetch.present.json;

import dev.kvetch.model.result.Capacity;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.storage.format.SweepFile;
import tools.jackson.databind.JsonNode;

/** Gives {@link SweepReport} the saved form of a sweep. */
public final class SweepJson {
    private SweepJson() {}

    public static JsonNode of(Capacity run) {
        return SweepFile.tree(run);
    }
}

package dev.kvetch.present.json;

import dev.kvetch.model.result.SweepRun;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.storage.format.SweepFile;
import tools.jackson.databind.JsonNode;

/** Gives {@link SweepReport} the saved form of a sweep. */
public final class SweepJson {
    private SweepJson() {}

    public static JsonNode of(SweepRun run) {
        return SweepFile.tree(run);
    }
}

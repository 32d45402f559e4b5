package dev.kvetch.report;

import dev.kvetch.model.SweepRun;
import dev.kvetch.storage.format.SweepFile;
import tools.jackson.databind.JsonNode;

/** Gives {@link SweepReport} the saved form of a sweep. */
final class SweepJson {
    private SweepJson() {}

    static JsonNode of(SweepRun run) {
        return SweepFile.tree(run);
    }
}

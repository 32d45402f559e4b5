package dev.kvetch.diagnosis;

import dev.kvetch.model.kpi.WindowStats;

/** Another replica of the same model, as it stands now. */
record Peer(WindowStats lately, boolean troubled) {}

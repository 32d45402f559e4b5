package dev.kvetch.model.status;

import dev.kvetch.model.kpi.Kpi;

/** Something about a scope that deserves a look and no alarm. */
public record Remark(Kpi kpi, String text) {}

package dev.kvetch.model;

import java.util.List;

/**
 * Where a KPI's number comes from.
 *
 * @param recorded when the engine records it, in words; empty when the profile does not say
 */
public record Provenance(String formula, List<String> series, String promql, String recorded, String note) {}

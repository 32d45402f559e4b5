package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Unit;

/** Something that is measured: a KPI, or a figure that only diagnosis works out. */
public interface Quantity {
    String id();

    String label();

    Unit unit();
}

package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what a constant of {@link Kpi} says about itself. */
final class KpiDefinition {
    final String id;
    final Kpi.Group group;
    final String label;
    final Unit unit;
    String shortLabel;
    String meaning = "";
    boolean worseWhenLower;
    List<Formula> formulas = List.of();

    @Nullable
    Signal signal;

    @Nullable
    ToDoubleFunction<WindowStats> quickMean;

    private KpiDefinition(String id, Kpi.Group group, String label, Unit unit) {
        this.id = id;
        this.group = group;
        this.label = label;
        this.shortLabel = label;
        this.unit = unit;
    }

    static KpiDefinition define(String id, Kpi.Group group, String label, Unit unit) {
        return new KpiDefinition(id, group, label, unit);
    }

    KpiDefinition abbreviated(String abbreviation) {
        shortLabel = abbreviation;
        return this;
    }

    KpiDefinition meaning(String sentence) {
        meaning = sentence;
        return this;
    }

    KpiDefinition worseWhenLower() {
        worseWhenLower = true;
        return this;
    }

    /** Adds a formula, for an engine that lacks the signals of those before it. */
    KpiDefinition from(Formula formula) {
        formulas = Stream.concat(formulas.stream(), Stream.of(formula)).toList();
        if (!formula.derived() && formula.inputs().size() == 1) {
            signal = formula.inputs().get(0);
        }
        return this;
    }

    /** Names the estimate of its mean that diagnosis uses, where the formulas would show a change too late. */
    KpiDefinition quickly(ToDoubleFunction<WindowStats> estimate) {
        quickMean = estimate;
        return this;
    }
}

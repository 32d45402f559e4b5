package dev.kvetch.ui.state;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.Trace;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * What a chart draws a line for.
 *
 * @param label the name of a label or setting, for that kind
 */
public record SplitBy(Kind kind, String label) {
    public static final SplitBy MODEL = new SplitBy(Kind.MODEL, "");
    public static final SplitBy REPLICA = new SplitBy(Kind.REPLICA, "");

    public static final int MOST_LINES = 5;

    /** The past of 40 replicas for a quarter of an hour is read in about a second. */
    private static final long MOST_REPLICA_SECONDS = 40 * 900;

    public enum Kind {
        MODEL,
        REPLICA,
        LABEL
    }

    /** The ways in which the members differ. */
    public static List<SplitBy> offered(Focus focus) {
        return Stream.of(
                        Stream.of(MODEL).filter(by -> focus.mixesModels()),
                        Stream.of(REPLICA).filter(by -> focus.members().size() > 1),
                        Placement.distinguishing(focus.members().stream()
                                        .map(ReplicaStatus::placement)
                                        .toList())
                                .stream()
                                .map(name -> new SplitBy(Kind.LABEL, name)))
                .flatMap(Function.identity())
                .toList();
    }

    public String word() {
        return kind == Kind.LABEL ? label : kind.name().toLowerCase(Locale.ROOT);
    }

    /** The five lines with the worst figure anywhere in the span. Of a large fleet, those that are worst now. */
    public SplitChart.Split of(Snapshot snapshot, Kpi kpi, ScopeTrends trends) {
        return of(snapshot, kpi, trends, MOST_LINES);
    }

    /** The same with fewer lines. */
    public SplitChart.Split of(Snapshot snapshot, Kpi kpi, ScopeTrends trends, int most) {
        Focus focus = snapshot.focus().orElseThrow();
        Map<Scope, Readings> all = new LinkedHashMap<>();
        Map<Scope, String> names = new HashMap<>();
        if (kind == Kind.MODEL) {
            Focus.modelsOf(focus.members()).stream().map(Scope::model).forEach(model -> {
                all.put(model, snapshot.focusOn(model).now());
                names.put(model, model.name());
            });
        } else {
            focus.members()
                    .forEach(member -> nameOf(member).ifPresent(name -> {
                        all.put(Scope.replica(member.name()), member.readings());
                        names.put(Scope.replica(member.name()), name);
                    }));
        }
        ToDoubleFunction<Readings> harm = point -> {
            double figure = Trace.main(kpi).value().applyAsDouble(point) * (kpi.worseWhenLower() ? -1 : 1);
            return Double.isNaN(figure) ? Double.NEGATIVE_INFINITY : figure;
        };
        boolean whole = kind == Kind.MODEL
                || all.size() * Math.max(900, focus.span().length().toSeconds()) <= MOST_REPLICA_SECONDS;
        Set<String> seen = new HashSet<>();
        Map<String, Ranked> worst = new HashMap<>();
        all.entrySet().stream()
                .sorted(Comparator.comparingDouble(one -> -harm.applyAsDouble(one.getValue())))
                .map(Map.Entry::getKey)
                .filter(scope -> whole || (seen.size() < most && seen.add(names.get(scope))))
                .forEach(scope -> {
                    Focus own = trends.of(snapshot, scope);
                    double peak = own.trend().stream()
                            .filter(point -> own.span().holds(point.time()))
                            .mapToDouble(harm)
                            .max()
                            .orElse(Double.NEGATIVE_INFINITY);
                    String name = requireNonNull(names.get(scope));
                    worst.merge(
                            name,
                            new Ranked(new SplitChart.Line(name, own), peak),
                            BinaryOperator.minBy(Ranked.WORST_FIRST));
                });
        List<SplitChart.Line> lines = worst.values().stream()
                .filter(ranked -> ranked.peak() > Double.NEGATIVE_INFINITY)
                .sorted(Ranked.WORST_FIRST)
                .limit(most)
                .map(Ranked::line)
                // By name, so that a line keeps its colour when it overtakes another.
                .sorted(Comparator.comparing(SplitChart.Line::name, Text.NAME_ORDER))
                .toList();
        int count = Set.copyOf(names.values()).size();
        return new SplitChart.Split(lines, note(kpi, lines.size(), count, whole, lines.size() < Math.min(count, most)));
    }

    private record Ranked(SplitChart.Line line, double peak) {
        static final Comparator<Ranked> WORST_FIRST = Comparator.comparingDouble((Ranked ranked) -> -ranked.peak)
                .thenComparing(ranked -> ranked.line.focus().scope().name(), Text.NAME_ORDER);
    }

    private Optional<String> nameOf(ReplicaStatus member) {
        return kind == Kind.LABEL ? member.placement().labelOrSetting(label) : Optional.of(member.name());
    }

    private String note(Kpi kpi, int drawn, int all, boolean whole, boolean lacking) {
        String end = kpi.worseWhenLower() ? "lowest" : "highest";
        String some = drawn + " of " + all + (whole ? "" : " now");
        if (lacking) {
            return drawn == 0 ? "" : "figures from " + some;
        }
        if (kind == Kind.LABEL) {
            return end + " replica of each" + (drawn < all ? ", " + some : "");
        }
        return drawn < all ? end + " " + some : "";
    }
}

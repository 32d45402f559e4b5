package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.widget.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which charts each tab of the Metrics screen holds. A KPI that is not placed here gets a chart in the tab of its group. */
final class MetricsViewModel {
    enum Tab {
        LATENCY("Latency", Kpi.Group.LATENCY),
        TRAFFIC("Demand and throughput", Kpi.Group.DEMAND, Kpi.Group.THROUGHPUT),
        ENGINE("Scheduler and cache", Kpi.Group.SCHEDULER, Kpi.Group.CACHE),
        OUTCOMES("Outcomes", Kpi.Group.OUTCOMES),
        GPU("GPU", Kpi.Group.GPU),
        ECONOMICS("Economics", Kpi.Group.ECONOMICS);

        final String title;
        private final Kpi.Group first;
        private final Kpi.Group second;

        Tab(String title, Kpi.Group group) {
            this(title, group, group);
        }

        Tab(String title, Kpi.Group first, Kpi.Group second) {
            this.title = title;
            this.first = first;
            this.second = second;
        }

        static Tab of(Kpi kpi) {
            return Stream.of(values()).filter(tab -> tab.holds(kpi)).findFirst().orElseThrow();
        }

        boolean holds(Kpi kpi) {
            return kpi.group() == first || kpi.group() == second;
        }
    }

    enum Style {
        ONE_KPI,
        LINES,
        STACK,
        /** TTFT's parts, under the wait of the requests that it does not count yet. */
        BREAKDOWN,
        HEAT_MAP,
        BUCKETS,
        /** A line for each of a few models or replicas. */
        SPLIT
    }

    record Panel(Style style, String title, List<Trace> traces) {
        Kpi kpi() {
            return traces.get(0).kpi();
        }
    }

    /** Only some deployments have them, and an engine may export a zero for one that is not in use. */
    private static final Set<Kpi> WHERE_IN_USE =
            Set.of(Kpi.KV_TRANSFER_TIME, Kpi.KV_WAITING, Kpi.ADAPTERS, Kpi.FRONT_END_CPU);

    private static final int MOST_REASONS = 4;

    private MetricsViewModel() {}

    /** Without the charts of what the scope has not used in the span. */
    static List<Panel> panels(Tab tab, Focus focus) {
        return panels(tab).stream()
                .filter(panel -> !WHERE_IN_USE.contains(panel.kpi())
                        || Stream.concat(Stream.of(focus.now()), focus.trend().stream())
                                .anyMatch(point -> point.get(panel.kpi()).figure() > 0))
                .toList();
    }

    /** One message for a whole tab, with the KPIs that it would chart. */
    record NoData(String title, String advice, List<Kpi> kpis) {}

    /** Present when several charts would all be empty, for one reason. */
    static Optional<NoData> noData(List<Panel> panels, Focus focus) {
        List<Kpi> kpis = panels.stream()
                .flatMap(panel -> panel.traces().stream())
                .map(Trace::kpi)
                .distinct()
                .toList();
        if (panels.size() < 2
                || focus.loading()
                || focus.overlay().isPresent()
                || Stream.concat(Stream.of(focus.now()), focus.trend().stream())
                        .anyMatch(
                                point -> kpis.stream().anyMatch(kpi -> !(point.get(kpi) instanceof Reading.Missing)))) {
            return Optional.empty();
        }
        List<Reading.Missing> reasons = kpis.stream()
                .map(kpi -> (Reading.Missing) focus.now().get(kpi))
                .distinct()
                .toList();
        if (reasons.stream().map(Reading.Missing::reason).distinct().count() > 1) {
            return Optional.empty();
        }
        Map<String, List<String>> troubled = new LinkedHashMap<>();
        focus.members()
                .forEach(member -> member.problem()
                        .ifPresent(problem -> troubled.computeIfAbsent(
                                        problem.summary() + ".", unused -> new ArrayList<>())
                                .add(member.name())));
        Stream<String> why = !troubled.isEmpty()
                        && focus.members().stream()
                                .allMatch(member -> member.problem().isPresent())
                ? troubled.entrySet().stream()
                        .map(same -> IncidentWording.ranges(same.getValue()) + ": " + same.getKey())
                : reasons.stream()
                        .map(Reading.Missing::hint)
                        .filter(hint -> !hint.isEmpty())
                        .map(Text::sentence);
        return Optional.of(new NoData(
                "Nothing to chart in this range: " + reasons.get(0).reason().words(),
                why.limit(MOST_REASONS).collect(Collectors.joining(" ")),
                kpis));
    }

    /** A chart for each KPI of the panels. */
    static List<Panel> split(List<Panel> panels) {
        return panels.stream()
                .flatMap(panel -> panel.traces().stream())
                .map(Trace::kpi)
                .distinct()
                .map(kpi -> new Panel(Style.SPLIT, kpi.label(), List.of(Trace.of("", kpi))))
                .toList();
    }

    static List<Panel> panels(Tab tab) {
        List<Panel> placed = placed(tab);
        Set<Kpi> shown = placed.stream()
                .flatMap(panel -> panel.traces().stream())
                .map(Trace::kpi)
                .collect(Collectors.toSet());
        Stream<Panel> others = Stream.of(Kpi.values())
                .filter(kpi -> tab.holds(kpi)
                        && !shown.contains(kpi)
                        && Trace.hasChart(kpi)
                        // The memory chart shows this share already.
                        && kpi != Kpi.GPU_MEMORY_USAGE)
                .map(MetricsViewModel::chart);
        return Stream.concat(placed.stream(), others).toList();
    }

    private static List<Panel> placed(Tab tab) {
        return switch (tab) {
            case LATENCY ->
                List.of(
                        chart(Kpi.TTFT),
                        // Means can be added, where percentiles cannot.
                        new Panel(
                                Style.BREAKDOWN,
                                "Where TTFT goes",
                                List.of(
                                        Trace.of("Queue", Kpi.QUEUE_TIME),
                                        Trace.of("Prefill", Kpi.PREFILL_TIME),
                                        Trace.of("Overhead", Kpi.TTFT_OVERHEAD),
                                        Trace.of("still queued", Kpi.QUEUE_AGE))),
                        heatMap(Kpi.TTFT),
                        chart(Kpi.QUEUE_TIME),
                        chart(Kpi.ITL),
                        chart(Kpi.TPOT),
                        heatMap(Kpi.ITL),
                        chart(Kpi.PREFILL_TIME),
                        chart(Kpi.KV_TRANSFER_TIME),
                        chart(Kpi.E2E),
                        chart(Kpi.DECODE_TIME),
                        heatMap(Kpi.E2E),
                        buckets("E2E", Kpi.E2E));
            case TRAFFIC ->
                List.of(
                        lines(
                                "Requests a second",
                                Trace.of("Arrivals", Kpi.ARRIVAL_RATE),
                                Trace.of("Completions", Kpi.REQUEST_RATE)),
                        chart(Kpi.PROMPT_LENGTH),
                        chart(Kpi.OUTPUT_LENGTH),
                        chart(Kpi.OUTPUT_TOKENS),
                        buckets("Prompt lengths", Kpi.PROMPT_LENGTH),
                        buckets("Output lengths", Kpi.OUTPUT_LENGTH));
            case ENGINE ->
                List.of(
                        lines(
                                "Requests",
                                Trace.of("Running", Kpi.RUNNING),
                                Trace.of("Waiting", Kpi.WAITING),
                                Trace.of("Swapped", Kpi.SWAPPED)),
                        lines("Batch", Trace.of("Size", Kpi.BATCH_SIZE), Trace.of("Limit", Kpi.BATCH_LIMIT)),
                        chart(Kpi.STEPS),
                        chart(Kpi.KV_USAGE),
                        chart(Kpi.PREEMPTIONS),
                        chart(Kpi.PREFIX_HIT_RATE),
                        chart(Kpi.KV_CAPACITY),
                        chart(Kpi.KV_MEMORY_SHARE),
                        chart(Kpi.SWAPPED));
            case OUTCOMES -> List.of(new Panel(Style.STACK, "Finish reasons", outcomes()), chart(Kpi.SPEC_ACCEPTANCE));
            case GPU ->
                List.of(
                        lines(
                                "Activity",
                                Trace.of("Compute", Kpi.GPU_UTIL),
                                Trace.of("SM", Kpi.GPU_SM_ACTIVE),
                                Trace.of("Tensor", Kpi.GPU_TENSOR_ACTIVE)),
                        chart(Kpi.GPU_BANDWIDTH),
                        lines("Memory", Trace.of("Used", Kpi.GPU_MEMORY_USED), Trace.of("Total", Kpi.GPU_MEMORY_TOTAL)),
                        chart(Kpi.GPU_POWER),
                        chart(Kpi.GPU_TEMPERATURE),
                        chart(Kpi.GPU_CLOCK),
                        chart(Kpi.GPU_NVLINK),
                        chart(Kpi.GPU_PCIE));
            case ECONOMICS ->
                Stream.concat(Kpi.in(Kpi.Group.ECONOMICS).stream(), Stream.of(Kpi.OUTPUT_TOKENS_PER_GPU))
                        .map(MetricsViewModel::chart)
                        .toList();
        };
    }

    private static List<Trace> outcomes() {
        return Stream.of(Signal.COMPLETED, Signal.TRUNCATED, Signal.ABORTED, Signal.FAILED)
                .map(outcome -> new Trace(
                        Text.capitalised(outcome.id()),
                        Kpi.FINISH_REASONS,
                        Stat.MEAN,
                        readings -> readings.get(Kpi.FINISH_REASONS) instanceof Reading.Outcomes outcomes
                                ? outcomes.share(outcome)
                                : Double.NaN))
                .toList();
    }

    static Panel chart(Kpi kpi) {
        return new Panel(Style.ONE_KPI, kpi.label(), List.of(Trace.of("", kpi)));
    }

    private static Panel lines(String title, Trace... traces) {
        return new Panel(Style.LINES, title, List.of(traces));
    }

    private static Panel heatMap(Kpi kpi) {
        return new Panel(Style.HEAT_MAP, kpi.shortLabel() + " heat map", List.of(Trace.of("", kpi)));
    }

    private static Panel buckets(String what, Kpi kpi) {
        return new Panel(Style.BUCKETS, what + " in the window", List.of(Trace.of("", kpi)));
    }
}

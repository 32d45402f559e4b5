package dev.kvetch.present.document;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.Attainment;
import dev.kvetch.present.view.Document;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.view.ReportCharts;
import dev.kvetch.present.view.ReviewView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A span of the past as a file, in the format that its name asks for. */
public final class SpanReport {
    public static final List<String> ENDINGS = List.of("html", "md", "csv");
    private static final int MOST_IN_FULL = 20;
    private static final int MOST_ROWS = 200;

    private record Moment(long time, String what) {}

    private SpanReport() {}

    /** @param ending one of {@link #ENDINGS} */
    public static String of(Report report, String ending, Aliases aliases, Times times) {
        return switch (ending) {
            case "csv" -> csv(report, aliases, times);
            case "md" -> write(report, new Markdown(aliases), times);
            default ->
                write(
                        report,
                        new Html("Kvetch report, " + times.date(report.span().from() + 1), aliases),
                        times);
        };
    }

    private static String write(Report report, Document page, Times times) {
        List<Incident> worstFirst = report.incidents().stream()
                .sorted(Comparator.comparing(Incident::severity)
                        .thenComparingLong(incident -> incident.affected().size()
                                * Standing.alarms(incident, report.span().to()).stream()
                                        .mapToLong(alarm -> alarm.length().toMillis())
                                        .sum())
                        .reversed())
                .toList();
        Optional<Incident> worst = worstFirst.stream()
                .filter(incident -> incident.severity() != Severity.INFO)
                .findFirst();
        long alarms = alarms(report);
        Attainment attainment = new Attainment(report);
        boolean judged = !Double.isNaN(attainment.overall());
        String title = report.title().isEmpty() ? "" : " · " + report.title();
        String quiet = judged ? "No incident" : "No incident, but no latency was measured";
        page.aside("Kvetch report" + title + (report.simulated() ? " · SIMULATED" : "") + " · "
                + times.span(new Span(report.span().from() + 1, report.span().to())));
        page.heading(
                1,
                worst.map(IncidentWording::headline)
                        .orElse(report.replicas().isEmpty() ? "Nothing was recorded in this span" : quiet),
                worst.map(incident -> Health.of(incident.severity())).orElse(Health.FINE));
        worst.ifPresent(incident -> page.paragraph(
                IncidentView.of(incident, IncidentWording.Tense.PAST).story()
                        + (alarms > 1
                                ? " Of the " + alarms
                                        + " incidents, this is the worst, by severity and then by replicas × duration."
                                : "")));
        report.omissions().forEach(warning -> page.heading(3, "Incomplete: " + warning, Health.WARNING));
        page.tiles(tiles(report, attainment)).charts(ReportCharts.of(report, times));
        worstFirst.stream()
                .limit(MOST_IN_FULL)
                .sorted(Comparator.comparingLong(Incident::opened))
                .forEach(incident -> incident(incident, page, worstFirst.size() == 1 && worst.isPresent(), times));
        timeline(report, page, times);
        page.section("SLO attainment: " + report.slo().name())
                .table(attainment.rows(), 1)
                .aside(
                        "All replicas together. A range is given where the limit falls inside one of the engine's buckets. Time counts while latency was measured, and against every limit while nobody was served. The rates cover the "
                                + Unit.SECONDS.format(report.watchedSeconds()) + " of the span's "
                                + Unit.SECONDS.format(report.span().length().toMillis() / 1000.0)
                                + " that have figures.");
        if (report.models().size() > 1) {
            page.section("By model").table(ReviewView.summary(report.models()), 2);
        }
        page.section("Cost").paragraph(cost(report));
        page.section("Replicas")
                .table(
                        Stream.concat(
                                        Stream.of(List.of(
                                                "Replica",
                                                "Model",
                                                "At worst",
                                                "TTFT p95",
                                                "TPOT mean",
                                                "Completions",
                                                "Output")),
                                        report.replicas().stream()
                                                .sorted(Comparator.comparing(ReplicaStatus::concern)
                                                        .reversed())
                                                .limit(MOST_ROWS)
                                                .map(SpanReport::row))
                                .toList(),
                        3);
        return page.finish();
    }

    /** What was only noted does not count. */
    private static long alarms(Report report) {
        return report.incidents().stream()
                .filter(incident -> incident.severity() != Severity.INFO)
                .count();
    }

    private static List<List<String>> tiles(Report report, Attainment attainment) {
        Readings whole = report.whole();
        double cost = report.gpuPrice().orElse(Double.NaN) * report.gpuSeconds() / 3600;
        Optional<ModelReview.Objective> worst = report.models().stream()
                .flatMap(model -> model.worst().stream())
                .min(Comparator.comparingDouble(
                        objective -> objective.budgetLeft().value()));
        String where = report.models().stream().allMatch(model -> ReviewWording.isWhole(model.coverage()))
                ? ""
                : ", where seen";
        double failed = report.models().stream()
                .mapToDouble(ModelReview::failed)
                .reduce(Double::sum)
                .orElse(Double.NaN);
        String failures = Double.isNaN(failed) ? "not counted" : Unit.COUNT.format(failed);
        return List.of(
                worst.map(objective -> List.of(
                                objective.kpi().shortLabel() + " inside its limit" + where,
                                ReviewWording.attained(objective)))
                        .orElse(List.of("Inside the SLO", "unknown")),
                List.of("Failed or refused", failures),
                List.of("Replicas answering", ReviewWording.percent(attainment.availability())),
                List.of("Incidents", String.valueOf(alarms(report))),
                List.of(
                        "TTFT " + whole.best(Kpi.TTFT, Stat.P95).label(),
                        whole.format(Kpi.TTFT, whole.best(Kpi.TTFT, Stat.P95))),
                List.of("Output", whole.format(Kpi.OUTPUT_TOKENS, Stat.MEAN)),
                List.of("GPU cost", Double.isFinite(cost) ? Unit.MONEY.format(cost) : "unknown"));
    }

    private static void incident(Incident incident, Document page, boolean toldAbove, Times times) {
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PAST);
        if (toldAbove) {
            page.heading(2, "The incident", Health.FINE);
        } else {
            page.heading(2, view.headline(), Health.of(incident.severity()));
        }
        page.aside(course(incident, times) + " · cause "
                + incident.cause().id() + ", " + view.confidence()
                + (incident.sources().size() > 1 ? " · " + Text.line(String.join(", ", incident.sources()), 600) : ""));
        if (!toldAbove) {
            page.paragraph(view.story());
        }
        pairs(
                page,
                List.of("Onset", "The chain"),
                view.evidence().stream().map(line -> List.of(times.zonedClock(line.time()), line.text())));
        view.caveat().ifPresent(page::aside);
        if (!view.effects().isEmpty()) {
            page.heading(3, "Effects", Health.FINE).list(view.effects());
        }
        pairs(
                page,
                List.of("Time", "Chapters and changes"),
                view.timeline().stream().map(line -> List.of(times.zonedClock(line.time()), line.text())));
        pairs(
                page,
                List.of("Time", "Acknowledgements and notes"),
                view.responses().stream().map(line -> List.of(times.zonedClock(line.time()), line.text())));
        view.probes()
                .forEach(line -> page.paragraph("Probed at " + times.zonedClock(line.time()) + ": " + line.text()));
        page.heading(3, "What to do", Health.FINE).list(view.actions());
        pairs(
                page,
                List.of("Other causes", ""),
                Stream.concat(
                        view.ruledOut().stream()
                                .map(other -> List.of(other.cause().label(), "Ruled out: " + other.reason())),
                        view.notChecked().stream()
                                .map(other -> List.of(other.cause().label(), "Not checked: " + other.reason()))));
    }

    /** Its worst severity, when it was trouble, and its state at the end. */
    private static String course(Incident incident, Times times) {
        List<Span> alarms = Standing.alarms(incident, Long.MAX_VALUE);
        long end = alarms.isEmpty()
                ? incident.closed().orElse(Long.MAX_VALUE)
                : alarms.get(alarms.size() - 1).to();
        String when = end == Long.MAX_VALUE
                ? "since " + times.date(incident.opened())
                : times.span(new Span(incident.opened(), end));
        if (alarms.isEmpty()) {
            return Standing.NOTED.word() + " · " + when;
        }
        String state = incident.open()
                ? incident.state().id() + " at the end"
                : incident.state().id();
        return Health.of(incident.severity()).word() + " · " + when + " · "
                + (incident.wasCutOff() ? "open when watching stopped" : state);
    }

    /** A table of two columns, or nothing when it has no rows. */
    private static void pairs(Document page, List<String> head, Stream<List<String>> rows) {
        List<List<String>> table = Stream.concat(Stream.of(head), rows).toList();
        if (table.size() > 1) {
            page.table(table, 2);
        }
    }

    private static void timeline(Report report, Document page, Times times) {
        List<Moment> moments = new ArrayList<>();
        for (Incident incident : report.incidents()) {
            incident.verdicts()
                    .forEach(verdict -> moments.add(
                            new Moment(verdict.at(), incident.source() + ": " + Standing.describe(incident, verdict))));
            incident.closed()
                    .ifPresent(time -> moments.add(new Moment(
                            time,
                            incident.source()
                                    + (incident.wasCutOff()
                                            ? ": watching stopped, with the incident still open"
                                            : ": the incident closed"))));
        }
        report.events().stream()
                .filter(event ->
                        event.kind() != Event.Kind.PROBE || report.probes().isEmpty())
                .forEach(event -> moments.add(new Moment(
                        event.time(),
                        (event.source().isEmpty() ? "Note" : event.source()) + ": " + event.signed() + " ("
                                + event.kind().mark() + " on the charts)")));
        report.probes().forEach(probe -> moments.add(new Moment(probe.time(), "Probe: " + probe.text())));
        if (!moments.isEmpty()) {
            page.section("Timeline")
                    .table(
                            Stream.concat(
                                            Stream.of(List.of("Time", "What happened")),
                                            moments.stream()
                                                    .sorted(Comparator.comparingLong(Moment::time))
                                                    .limit(MOST_ROWS)
                                                    .map(moment -> List.of(times.date(moment.time()), moment.what())))
                                    .toList(),
                            2);
            if (moments.size() > MOST_ROWS) {
                page.aside("The first " + MOST_ROWS + " of " + moments.size() + " entries are shown.");
            }
        }
    }

    private static String cost(Report report) {
        double hours = report.gpuSeconds() / 3600;
        if (!(hours > 0)) {
            return "Unknown: the number of GPUs is not known; watch a GPU exporter, or set gpu-count in the site. "
                    + (report.gpuPrice().isEmpty() ? "No price of a GPU-hour is set; give --gpu-price." : "");
        }
        if (report.gpuPrice().isEmpty()) {
            return "Unknown: no price of a GPU-hour is set; give --gpu-price.";
        }
        double cost = hours * report.gpuPrice().getAsDouble();
        return "The GPUs were held for " + Unit.SECONDS.format(report.gpuSeconds()) + " in all. At "
                + Unit.MONEY.format(report.gpuPrice().getAsDouble()) + " an hour they cost " + Unit.MONEY.format(cost)
                + (report.outputTokens() > 0
                        ? ", and gave " + Unit.COUNT.format(report.outputTokens()) + " output tokens: "
                                + Unit.MONEY.format(cost / report.outputTokens() * 1e6) + " a million."
                        : ".")
                + costCaveats(report);
    }

    private static String costCaveats(Report report) {
        boolean outage = report.incidents().stream()
                .anyMatch(incident -> report.replicas().stream()
                        .anyMatch(replica -> !incident.outages(
                                        replica.target(), report.span().to())
                                .isEmpty()));
        String counted = outage
                ? " That includes the GPUs of replicas that did not answer. The table by model counts only the time with data."
                : "";
        return alarms(report) > 0 && report.outputTokens() > 0
                ? counted + " Late tokens count too, so a lower cost of a token in an incident is no saving."
                : counted;
    }

    private static List<String> row(ReplicaStatus replica) {
        Readings whole = replica.readings();
        Stat stat = whole.best(Kpi.TTFT, Stat.P95);
        String worst =
                replica.isOnlySummarised() ? replica.state() : replica.health().word();
        return List.of(
                replica.name(),
                replica.model(),
                worst,
                whole.format(Kpi.TTFT, stat) + (stat == Stat.MEAN ? " mean" : ""),
                whole.format(Kpi.TPOT, Stat.MEAN),
                whole.format(Kpi.REQUEST_RATE, Stat.MEAN),
                whole.format(Kpi.OUTPUT_TOKENS, Stat.MEAN));
    }

    /** A row for each replica at each point of its trend, in base units. */
    private static String csv(Report report, Aliases aliases, Times times) {
        List<Map.Entry<Kpi, Stat>> columns = Stream.of(Kpi.values())
                .filter(kpi -> report.replicas().stream()
                        .flatMap(replica -> Stream.concat(
                                Stream.of(replica.readings()),
                                report.trends().getOrDefault(replica.name(), List.of()).stream()))
                        .anyMatch(readings -> !(readings.get(kpi) instanceof Reading.Missing)))
                .flatMap(kpi -> (report.replicas().stream()
                                        .anyMatch(replica -> replica.readings().get(kpi) instanceof Reading.Spread)
                                ? Stream.of(Stat.MEAN, Stat.P50, Stat.P95, Stat.P99)
                                : Stream.of(Stat.MEAN))
                        .map(stat -> Map.entry(kpi, stat)))
                .toList();
        Csv csv = new Csv().text("time", "t", "replica", "model", "cause");
        columns.forEach(column -> csv.text(column.getKey().id()
                + (column.getValue() == Stat.MEAN ? "" : "_" + column.getValue().label())));
        csv.endRow();
        for (ReplicaStatus replica : report.replicas()) {
            // An outage has no point of its own, and gets a row without figures.
            Stream<Readings> outages = report.incidents().stream()
                    .flatMap(incident ->
                            incident.outages(replica.name(), report.span().to()).stream())
                    .filter(outage -> report.span().holds(outage.from()))
                    .map(outage -> new Readings(outage.from(), 0, Map.of()));
            for (Readings point : Stream.concat(
                            report.trends().getOrDefault(replica.name(), List.of()).stream(), outages)
                    .sorted(Comparator.comparingLong(Readings::time))
                    .toList()) {
                String cause = causeAt(report, replica.name(), point.time());
                csv.text(times.iso(point.time()))
                        .numbers((double) point.time())
                        .text(aliases.apply(replica.name()), replica.model(), cause)
                        .numbers(columns.stream()
                                .mapToDouble(
                                        column -> point.get(column.getKey()).figure(column.getValue()))
                                .toArray())
                        .endRow();
            }
        }
        return csv.toString();
    }

    /** The cause at the root of what the replica suffered then. Empty once that was recovering. */
    private static String causeAt(Report report, String replica, long time) {
        return report.incidents().stream()
                .filter(incident -> incident.affected().contains(replica)
                        && incident.closed().orElse(Long.MAX_VALUE) > time)
                .flatMap(incident -> incident.verdicts().stream()
                        .filter(verdict -> verdict.at() <= time)
                        .reduce((earlier, later) -> later)
                        .filter(verdict -> !Standing.isRecovery(incident, verdict))
                        .stream())
                .reduce((earlier, later) -> later)
                .map(verdict -> verdict.cause().id())
                .orElse("");
    }
}

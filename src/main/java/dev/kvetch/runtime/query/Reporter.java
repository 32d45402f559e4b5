package dev.kvetch.runtime.query;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.series.HistoryReadings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Sums a span of history up. */
final class Reporter {
    private static final int MOST_LISTED = 500;

    private final SiteHistory history;
    private final Span span;

    Reporter(SiteHistory history, Span span) {
        this.history = history;
        this.span = span;
    }

    Report report(boolean trendOfEach) {
        Site site = history.site();
        List<Incident> incidents = history.incidents(span, MOST_LISTED).stream()
                .filter(incident -> incident.closed().orElse(span.to()) > span.from())
                // One that was only recovering in the span belongs to the time before it.
                .filter(incident -> incident.severity() == Severity.INFO
                        || Standing.alarms(incident, Long.MAX_VALUE).stream()
                                .anyMatch(alarm -> alarm.to() > span.from()))
                .map(this::asOfTheEnd)
                .toList();
        List<ReplicaStatus> replicas = new ArrayList<>();
        Map<String, List<Readings>> trends = new LinkedHashMap<>();
        HistorySnapshot view = new HistorySnapshot(history, Scope.FLEET, span);
        HistoryReadings fleet = view.over(span, stored -> {
            Subject subject = stored.get(stored.size() - 1).subject();
            List<Frame> within = HistorySnapshot.frames(stored).stream()
                    .filter(frame -> span.holds(frame.time()))
                    .toList();
            if (subject.device().isEmpty() && !within.isEmpty()) {
                Frame all = Frame.over(within);
                replicas.add(HistoryReadings.replica(
                        site,
                        subject,
                        List.of(all),
                        span.to(),
                        HistorySnapshot.health(
                                subject.name(),
                                incidents.stream()
                                        .map(incident -> incident.as(incident.id(), OptionalLong.of(span.to())))
                                        .toList(),
                                all.seconds() > 0
                                        && stored.stream()
                                                .noneMatch(one -> one.subject().summaryOnly())),
                        Optional.empty()));
                if (trendOfEach) {
                    trends.put(
                            subject.name(),
                            new HistoryReadings(site, span, view.step())
                                    .add(stored)
                                    .trend());
                }
            }
        });
        trends.put("", fleet.trend());
        Readings whole = fleet.whole();
        return new Report(
                site.name(),
                history.simulated(),
                span,
                site.slo().of(replicas.stream().map(ReplicaStatus::model).toList()),
                fleet.gpuPrice(),
                whole,
                replicas,
                whole.seconds(),
                fleet.outputTokens(),
                fleet.gpuSeconds(),
                trends,
                incidents,
                history.events(span),
                history.probes(span, MOST_LISTED).stream()
                        .map(ProbeRun::finding)
                        .toList(),
                new HistoryCapacity(history, span).review(false, share -> {}).models(),
                history.omissions());
    }

    /** A report must not quote what came after its span. */
    private Incident asOfTheEnd(Incident incident) {
        return incident.closed().orElse(history.latest() - 2000) <= span.to()
                ? incident
                : history
                        .database
                        .incidents(
                                history::holds,
                                new Span(span.to() - 1, span.to()),
                                OptionalLong.of(span.to()),
                                MOST_LISTED)
                        .stream()
                        .filter(then -> then.id() == incident.id())
                        .findFirst()
                        .orElse(incident);
    }
}

package dev.kvetch.runtime.query;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.triage.Remarks;
import dev.kvetch.ingest.deployment.DeploymentBuilder;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Deployment;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import dev.kvetch.runtime.series.Downtime;
import dev.kvetch.runtime.series.HistoryReadings;
import dev.kvetch.storage.history.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A snapshot of the past, as the screens take one of the present. */
final class HistorySnapshot {
    private static final int POINTS = 400;
    private static final long MINUTE = 60_000;
    /** More frames than this take too long to read, and their roll-ups are used. */
    private static final long MOST_FRAMES = 100_000;

    private static final List<Long> STEPS = Stream.of(
                    1, 2, 5, 10, 15, 30, 60, 120, 240, 600, 1200, 1800, 3600, 7200, 14_400, 86_400)
            .map(seconds -> seconds * 1000L)
            .toList();

    private final SiteHistory history;
    private final Site site;
    private final Scope scope;
    private final Span span;

    HistorySnapshot(SiteHistory history, Scope scope, Span span) {
        this.history = history;
        this.site = history.site();
        this.scope = scope;
        this.span = span;
    }

    Snapshot snapshot(long moment) {
        List<Incident> incidents = history.database.incidents(
                history::holds, span.widened(Duration.ofDays(1).toMillis(), 0), OptionalLong.of(moment), 300);
        List<Incident> open = incidents.stream().filter(Incident::open).toList();
        Map<String, ReplicaStatus> replicas = new LinkedHashMap<>();
        List<Observation> gpus = new ArrayList<>();
        List<List<Observation>> windows = new ArrayList<>();
        history.frames(
                name -> true,
                new Span(moment - site.window().toMillis() - 2 * MINUTE, moment),
                History.Detail.WHOLE,
                stored -> {
                    Observation last = stored.get(stored.size() - 1);
                    Subject subject = last.subject();
                    boolean current = moment - last.frame().time()
                            <= Math.max(
                                    subject.device().isPresent() ? 15_000 : 4000,
                                    Math.max(
                                            2 * HistoryReadings.cadence(frames(stored)),
                                            Math.round(last.frame().seconds() * 1000)));
                    List<Observation> window = current
                            ? stored.stream()
                                    .filter(one -> one.frame().time()
                                            > site.windowStart(last.frame().time()))
                                    .toList()
                            : List.of();
                    if (subject.device().isEmpty()) {
                        Optional<Problem> down = down(subject.name(), open);
                        replicas.put(
                                subject.name(),
                                HistoryReadings.replica(
                                        site,
                                        subject,
                                        down.isPresent() ? List.of() : frames(window),
                                        moment,
                                        health(
                                                subject.name(),
                                                open,
                                                current && last.frame().seconds() > 0 && !subject.summaryOnly()),
                                        down));
                    } else if (current) {
                        gpus.add(last);
                    }
                    if (current) {
                        windows.add(window);
                    }
                });
        // A target that was down all the while left an incident and no frame.
        open.stream()
                .filter(incident -> incident.cause() == Cause.UNREACHABLE)
                .flatMap(incident -> incident.sources().stream())
                .filter(name -> down(name, open).isPresent())
                .forEach(name -> replicas.computeIfAbsent(
                        name,
                        unused -> HistoryReadings.replica(
                                site,
                                new Subject(
                                        name,
                                        name,
                                        "",
                                        ReplicaStatus.UNKNOWN_ENGINE,
                                        "",
                                        "",
                                        List.of(),
                                        Optional.empty(),
                                        List.of(),
                                        Map.of(),
                                        Map.of(),
                                        Map.of(),
                                        Map.of(),
                                        Placement.UNKNOWN),
                                List.of(),
                                moment,
                                health(name, open, false),
                                down(name, open))));
        List<ReplicaStatus> members = replicas.values().stream()
                .filter(replica -> replica.isIn(scope))
                .toList();
        List<ReplicaStatus> all = List.copyOf(replicas.values());
        List<Downtime> downtimes = Downtimes.in(history, Span.ending(moment, site.window())).stream()
                .filter(downtime -> downtime.span().holds(moment))
                .toList();
        Map<String, Readings> models = new HashMap<>();
        Focus.modelsOf(all)
                .forEach(model -> models.put(model, figures(Scope.model(model), all, windows, downtimes, moment)));

        List<Readings> trend = trend();
        Focus focus = new Focus(
                scope,
                span,
                HistoryReadings.withGpuTimeOf(trend, figures(scope, all, windows, downtimes, moment), moment),
                trend,
                members,
                OptionalDouble.empty());
        focus = focus.withRemarks(Remarks.on(focus.now())).withModels(Map.copyOf(models));
        return new Snapshot(
                moment,
                0,
                0,
                List.of(),
                all,
                gpus.stream()
                        .map(gpu -> HistoryReadings.gpu(
                                site,
                                gpu,
                                replicas.values().stream()
                                        .filter(replica -> replica.gpus().contains(gpu.replica()))
                                        .map(ReplicaStatus::name)
                                        .toList()))
                        .toList(),
                incidents,
                AlertState.NONE,
                history.events(span),
                site.slo(),
                List.of(),
                Optional.of(focus),
                List.of());
    }

    /** @param windows of each replica and GPU, the frames that end at the moment */
    private Readings figures(
            Scope of,
            List<ReplicaStatus> replicas,
            List<List<Observation>> windows,
            List<Downtime> downtimes,
            long moment) {
        List<ReplicaStatus> members =
                replicas.stream().filter(replica -> replica.isIn(of)).toList();
        List<Subject> answering =
                windows.stream().map(window -> window.get(0).subject()).toList();
        // For the whole window, so that its cards weigh in the price as those of the others do.
        List<Downtime> silent = holdingGpus(of, answering, downtimes).stream()
                .filter(downtime -> answering.stream()
                        .noneMatch(
                                other -> other.name().equals(downtime.subject().name())))
                .map(downtime -> new Downtime(downtime.subject(), downtime.gpus(), Span.ending(moment, site.window())))
                .toList();
        if (members.size() == 1
                && silent.stream()
                        .allMatch(downtime ->
                                downtime.subject().name().equals(members.get(0).name()))) {
            return members.get(0).readings();
        }
        HistoryReadings sum = new HistoryReadings(
                site, new Span(moment - site.window().toMillis() - 2 * MINUTE, moment), MINUTE, silent);
        Function<Subject, Share> shares = shares(of, answering);
        for (List<Observation> window : windows) {
            Share share = shares.apply(window.get(0).subject());
            if (share != Share.NONE) {
                sum.add(window, share);
            }
        }
        return sum.whole();
    }

    List<Readings> trend() {
        List<Readings> points = withRemotePast(over(span, stored -> {}).trend());
        Readings.prepare(points);
        return points;
    }

    private List<Readings> withRemotePast(List<Readings> stored) {
        long leastStep = Math.max(MINUTE, step());
        Splice splice = new Splice(stored);
        Optional<Span> holes = splice.holes(span, 3 * leastStep);
        history.remoteWarned(List.of());
        // A summary does not tell a router or a prefill node from an engine, and their requests would count twice.
        if (holes.isEmpty()
                || (scope.kind() != Scope.Kind.REPLICA
                        && history
                                .database
                                .subjects(history::holds, new Span(span.from(), Math.max(span.to(), history.latest())))
                                .stream()
                                .anyMatch(subject -> subject.device().isEmpty()
                                        && subject.placement().role() != Role.BOTH))) {
            return stored;
        }
        RemotePast.Outline outline = history.remote().read(site, scope, holes.get(), leastStep);
        history.remoteWarned(outline.warnings());
        List<List<Observation>> members = outline.replicas().stream()
                .filter(frames -> {
                    Subject subject = frames.get(frames.size() - 1).subject();
                    return scope.includes(subject.name(), subject.model());
                })
                .toList();
        if (members.isEmpty()) {
            return stored;
        }
        HistoryReadings sum = new HistoryReadings(site, holes.get(), outline.step());
        members.forEach(sum::add);
        // The sum carries its last frames on to the span's end, for which nothing was read.
        long last = members.stream()
                .mapToLong(frames -> frames.get(frames.size() - 1).frame().time() + 1)
                .max()
                .orElseThrow();
        return splice.with(
                sum.trend().stream()
                        .filter(point -> point.time() <= Math.min(last, span.to()))
                        .toList(),
                outline.step());
    }

    /** @param each is also given every replica's frames */
    HistoryReadings over(Span whole, Consumer<List<Observation>> each) {
        List<Subject> subjects = history.database.subjects(history::holds, whole);
        Function<Subject, Share> shares = shares(scope, subjects);
        Set<String> left = subjects.stream()
                .filter(subject -> shares.apply(subject) == Share.NONE)
                .map(Subject::name)
                .collect(Collectors.toSet());
        boolean coarse = step() >= MINUTE
                || (subjects.size() - left.size()) * whole.length().toSeconds() > MOST_FRAMES;
        HistoryReadings sum = new HistoryReadings(
                site,
                whole,
                coarse ? Math.max(MINUTE, step()) : step(),
                holdingGpus(scope, subjects, Downtimes.in(history, whole)));
        History.Detail detail = coarse ? History.Detail.MINUTES : History.Detail.WHOLE;
        history.frames(
                name -> scope.kind() == Scope.Kind.REPLICA ? name.equals(scope.name()) : !left.contains(name),
                whole.widened(Math.max(site.window().toMillis(), step()), 0),
                detail,
                stored -> {
                    Share share = shares.apply(stored.get(stored.size() - 1).subject());
                    if (share != Share.NONE) {
                        sum.add(stored, share);
                        each.accept(stored);
                    }
                });
        return sum;
    }

    private static List<Downtime> holdingGpus(Scope scope, List<Subject> others, List<Downtime> downtimes) {
        if (downtimes.isEmpty()) {
            return downtimes;
        }
        Function<Subject, Share> shares = shares(
                scope,
                Stream.concat(downtimes.stream().map(Downtime::subject), others.stream())
                        .toList());
        return downtimes.stream()
                .filter(downtime -> shares.apply(downtime.subject()).counts(Signal.GPU_COUNT))
                .toList();
    }

    long step() {
        return STEPS.stream()
                .filter(step -> step * POINTS >= span.length().toMillis())
                .findFirst()
                .orElse(STEPS.get(STEPS.size() - 1));
    }

    /** GPUs count by themselves only where there is no engine, whose frames would hold their values. */
    private static Function<Subject, Share> shares(Scope scope, List<Subject> all) {
        Deployment deployment = DeploymentBuilder.of(all);
        Map<String, Share> shares = deployment.shares(scope);
        return subject -> {
            if (subject.device().isEmpty()) {
                return shares.getOrDefault(subject.name(), Share.NONE);
            }
            boolean counts = scope.kind() == Scope.Kind.REPLICA
                    ? subject.name().equals(scope.name())
                    : deployment.replicas().isEmpty();
            return counts ? Share.WHOLE : Share.NONE;
        };
    }

    /** Empty when an incident is still trouble at the span's end, or none lies in it. */
    Optional<Long> height() {
        List<Incident> within = history.incidents(span, 300).stream()
                .filter(incident -> incident.severity() != Severity.INFO
                        && alarmEnd(incident) > span.from()
                        && (scope.kind() != Scope.Kind.REPLICA
                                || incident.affected().contains(scope.name())))
                .toList();
        if (within.stream().anyMatch(incident -> alarmEnd(incident) - 20_000 > span.to())) {
            return Optional.empty();
        }
        return within.stream()
                .max(Comparator.comparing(Incident::severity).thenComparingLong(Incident::opened))
                .map(incident -> span.holds(incident.height())
                        ? incident.height()
                        : Math.max(span.from() + 1, Math.min(span.to(), alarmEnd(incident) - 1)));
    }

    private static long alarmEnd(Incident incident) {
        return Standing.alarms(incident, Long.MAX_VALUE).stream()
                .mapToLong(Span::to)
                .max()
                .orElse(incident.opened());
    }

    static Health health(String name, List<Incident> incidents, boolean judged) {
        Health withoutIncident = judged ? Health.FINE : Health.UNKNOWN;
        return incidents.stream()
                .filter(incident -> incident.affected().contains(name))
                .map(incident -> Health.of(incident.open() ? incident.currentSeverity() : incident.severity()))
                .filter(Health::abnormal)
                .max(Comparator.naturalOrder())
                .orElse(withoutIncident);
    }

    private static Optional<Problem> down(String name, List<Incident> open) {
        return open.stream()
                .filter(incident -> incident.outages(name, Long.MAX_VALUE).stream()
                        .anyMatch(outage -> outage.to() == incident.closed().orElse(Long.MAX_VALUE)))
                .findFirst()
                .map(incident -> new Problem(
                        Problem.Kind.UNREACHABLE, incident.explanation().storedSymptom(), ""));
    }

    static List<Frame> frames(List<Observation> stored) {
        return stored.stream().map(Observation::frame).toList();
    }
}

package dev.kvetch.runtime.query;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.storage.history.FrameQuery;
import dev.kvetch.storage.history.History;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds a replica's baseline in history: what lies outside every incident, and after anything accepted as normal. */
public final class BaselineLoader {
    private static final long WEEK = Duration.ofDays(7).toMillis();
    private static final long HOUR = Duration.ofHours(1).toMillis();
    /** A fault shows its first symptom up to this long after it begins, and is named a little later still. */
    private static final long LEAD = 40_000;

    private static final double BLOCK_SECONDS = 4.5;
    private static final double LATELY_SECONDS = 1800;

    private final List<Event> acceptances;
    private final List<Incident> incidents;
    private final FrameQuery frameQuery;

    /** For many replicas at once, since the replicas of a fleet share most of the work. None is asked about a time after {@code latest}. */
    BaselineLoader(SiteHistory history, List<Subject> replicas, long latest) {
        Span week = new Span(latest - WEEK, latest);
        acceptances = history.events(week).stream()
                .filter(event -> event.kind() == Event.Kind.ACCEPTED)
                .toList();
        incidents = history.incidents(week.widened(0, LEAD), 2000);
        frameQuery = history.database.frameQuery(
                history::holds, replicas.stream().map(Subject::name).collect(Collectors.toSet())::contains, week);
    }

    Optional<Input.BaselineLoaded> of(Subject subject, long before) {
        long accepted = acceptances.stream()
                .filter(event -> event.time() <= before && event.source().equals(subject.name()))
                .mapToLong(Event::time)
                .max()
                .orElse(before - WEEK);
        List<Span> troubled = incidents.stream()
                .filter(incident -> incident.severity() != Severity.INFO
                        && incident.affected().contains(subject.name()))
                .map(incident ->
                        new Span(incident.opened() - LEAD, incident.closed().orElse(Long.MAX_VALUE)))
                .toList();
        // The half hour ends where the latest trouble began, however long that went on.
        long end = before;
        for (int i = troubled.size() - 1; i >= 0; i--) {
            end = troubled.get(i).to() >= end - HOUR / 2
                    ? Math.min(end, troubled.get(i).from())
                    : end;
        }
        List<Frame> hourly = healthy(subject, new Span(accepted, before), History.Detail.HOURLY, troubled);
        List<Frame> lately = healthy(
                subject,
                new Span(Math.max(accepted, Math.max(before - 3 * HOUR, end - HOUR / 2)), before),
                History.Detail.WHOLE,
                troubled);
        if (lately.isEmpty()) {
            List<Frame> minutes = healthy(subject, new Span(accepted, before), History.Detail.MINUTES, troubled);
            long last = minutes.isEmpty()
                    ? accepted
                    : minutes.get(minutes.size() - 1).time();
            lately = healthy(
                    subject, new Span(Math.max(accepted, last - HOUR / 2), last), History.Detail.WHOLE, troubled);
        }
        List<Frame> longAgo = hourly.stream()
                .collect(Collectors.groupingBy(frame -> frame.time() / HOUR, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(minutes -> minutes.size() >= 5)
                .map(Frame::over)
                .toList();
        return lately.isEmpty()
                ? Optional.empty()
                : Optional.of(new Input.BaselineLoaded(
                        before, new SavedBaseline(subject.name(), subject.model(), blocks(lately), longAgo)));
    }

    private List<Frame> healthy(Subject subject, Span span, History.Detail detail, List<Span> troubled) {
        List<Frame> found = new ArrayList<>();
        frameQuery.read(
                subject.name(),
                span,
                detail,
                stored -> stored.stream()
                        .filter(observation -> observation.model().equals(subject.model()))
                        .map(Observation::frame)
                        .filter(frame -> frame.seconds() > 0
                                && troubled.stream()
                                        .noneMatch(
                                                new Span(
                                                                frame.time() - Math.round(frame.seconds() * 1000),
                                                                frame.time())::overlaps))
                        .forEach(found::add));
        return found;
    }

    private static List<Frame> blocks(List<Frame> frames) {
        Deque<Frame> blocks = new ArrayDeque<>();
        double seconds = 0;
        double all = 0;
        for (int from = frames.size() - 1, to = frames.size(); from >= 0 && all < LATELY_SECONDS; from--) {
            seconds += frames.get(from).seconds();
            if (seconds >= BLOCK_SECONDS) {
                blocks.addFirst(Frame.over(frames.subList(from, to)));
                all += seconds;
                seconds = 0;
                to = from;
            }
        }
        return List.copyOf(blocks);
    }

    /** The baseline from before each of these first frames, where history has one. */
    public static List<SavedBaseline> before(List<Observation> firsts, SiteHistory history) {
        long latest = firsts.stream()
                .mapToLong(first -> first.frame().time() - 1)
                .max()
                .orElse(0);
        BaselineLoader loader = new BaselineLoader(
                history, firsts.stream().map(Observation::subject).toList(), latest);
        return firsts.stream()
                .flatMap(first -> loader.of(first.subject(), first.frame().time() - 1).stream())
                .map(Input.BaselineLoaded::baseline)
                .toList();
    }
}

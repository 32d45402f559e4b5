package dev.kvetch.runtime.query;

import dev.kvetch.capacity.predict.Fault;
import dev.kvetch.capacity.predict.PoolLogs;
import dev.kvetch.capacity.review.Reviewer;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.history.FrameQuery;
import dev.kvetch.storage.history.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** Answers the questions of capacity from a span of history. */
final class HistoryCapacity {
    private static final int MOST_INCIDENTS = 2000;

    /** More seconds than this, of all replicas together, take too long to read frame by frame. */
    private static final long MOST_SECONDS_IN_FULL = 200_000;

    /** Of a longer span, the cost of a step is learnt from these last frames and from the minutes before them. */
    private static final Duration LAST_IN_FULL = Duration.ofMinutes(15);

    /** A fault shows its first symptom up to this long after it begins. */
    private static final long LEAD_MILLIS = 40_000;

    /** A pool that has given no data for so long at the span's end is gone. */
    private static final long GONE_MILLIS = 300_000;

    private final SiteHistory history;
    private final Span span;
    private final List<Subject> replicas;
    private final List<Incident> incidents;
    private final FrameQuery frames;
    private final boolean inFull;

    HistoryCapacity(SiteHistory history, Span span) {
        this.history = history;
        this.span = span;
        this.replicas = history.database.descriptions(history::holds, span).stream()
                .filter(subject -> subject.device().isEmpty())
                .toList();
        this.incidents = history.incidents(span, MOST_INCIDENTS);
        Set<String> names = replicas.stream().map(Subject::name).collect(Collectors.toSet());
        this.frames = history.database.frameQuery(history::holds, names::contains, span);
        this.inFull = names.size() * (span.to() - firstData()) / 1000 <= MOST_SECONDS_IN_FULL;
    }

    Review review(boolean byPeriod, DoubleConsumer progress) {
        Reviewer reviewer = new Reviewer(
                history.site(),
                span,
                byPeriod,
                replicas,
                incidents,
                history.events(span),
                new Reviewer.Detail(firstData(), history.step().toMillis(), inFull));
        int done = 0;
        for (String name : frames.names()) {
            frames.readRuns(name, span, reviewer.cuts(name), inFull, reviewer::add);
            progress.accept((double) ++done / frames.names().size());
        }
        List<String> omissions = new ArrayList<>(history.omissions());
        omissions.addAll(history.database.warnings());
        long summarised = replicas.stream()
                .filter(Subject::summaryOnly)
                .map(Subject::name)
                .distinct()
                .count();
        if (summarised > 0) {
            omissions.add(
                    "Of " + Text.count(summarised, "replica")
                            + ", only Prometheus's summaries were read for some or all of the time. Their counts are estimates, and they were not diagnosed.");
        }
        return reviewer.review(history.simulated(), List.copyOf(omissions));
    }

    List<Pool> pools() {
        PoolLogs logs = new PoolLogs(false, history.site().slo());
        // The parts meet at the end of a minute, so that no frame is read twice.
        long split = inFull
                ? span.from()
                : Math.max(span.from(), (span.to() - LAST_IN_FULL.toMillis()) / 60_000 * 60_000 - 1);
        LongSummaryStatistics ends = new LongSummaryStatistics();
        for (String name : frames.names()) {
            List<Incident> own = incidents.stream()
                    .filter(incident -> incident.sources().contains(name))
                    .toList();
            Consumer<List<Observation>> learn = stored -> stored.forEach(one -> {
                Span its = new Span(one.frame().start(), one.frame().time());
                ends.accept(its.to());
                logs.add(one, faultDuring(its, own));
            });
            frames.read(name, new Span(span.from(), split), History.Detail.MINUTES, learn);
            frames.read(name, new Span(split, span.to()), History.Detail.WHOLE, learn);
        }
        logs.dropSilentSince(ends.getMax() - GONE_MILLIS - history.step().toMillis());
        return logs.all(span.to());
    }

    private static Fault faultDuring(Span frame, List<Incident> incidents) {
        return incidents.stream()
                .filter(incident -> frame.overlaps(new Span(
                        incident.opened() - LEAD_MILLIS, incident.closed().orElse(Long.MAX_VALUE))))
                .map(incident -> Fault.of(incident.explanation()))
                .max(Comparator.naturalOrder())
                .orElse(Fault.NONE);
    }

    private long firstData() {
        return Math.max(span.from(), history.begins().orElse(span.from()));
    }
}

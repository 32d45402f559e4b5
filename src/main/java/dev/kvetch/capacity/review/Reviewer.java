package dev.kvetch.capacity.review;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.topology.Deployment;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.model.topology.Share;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Sums a span up by model. It is given one replica's frames at a time, so that a fleet's month is never all in memory. */
public final class Reviewer {
    /**
     * How finely the data can be cut.
     *
     * @param firstData when the oldest frame ends
     * @param stepMillis the time from one frame to the next where most were left out on purpose; otherwise 0
     * @param exact whether the span is short enough to be read to the second at every cut
     */
    public record Detail(long firstData, long stepMillis, boolean exact) {}

    private final Site site;
    private final Span span;
    private final Detail detail;
    private final Map<String, Share> shares;
    private final Map<String, ModelTally> models = new TreeMap<>();

    /** @param byPeriod whether each model is reviewed over the last period of its own SLO, as far as the span reaches */
    public Reviewer(
            Site site,
            Span span,
            boolean byPeriod,
            List<Subject> replicas,
            List<Incident> incidents,
            List<Event> events,
            Detail detail) {
        this.site = site;
        this.span = span;
        this.detail = detail;
        this.shares = new Deployment(replicas.stream().map(Subject::replica).toList()).shares(Scope.FLEET);
        Map<String, List<Subject>> byModel = replicas.stream().collect(Collectors.groupingBy(Subject::model));
        byModel.forEach((model, its) -> {
            Slo slo = site.slo().of(model);
            models.put(
                    model,
                    new ModelTally(
                            model,
                            slo,
                            byPeriod
                                    ? new Span(
                                            Math.max(
                                                    span.from(),
                                                    span.to() - slo.period().toMillis()),
                                            span.to())
                                    : span,
                            its.stream().map(Subject::name).collect(Collectors.toSet()),
                            incidents,
                            events.stream()
                                    .filter(event -> concerns(event, its, replicas))
                                    .toList(),
                            detail));
        });
    }

    /** An event concerns the replica that it comes from, or else the models and pools that it names, or else all. */
    private static boolean concerns(Event event, List<Subject> own, List<Subject> all) {
        Predicate<Subject> from = replica ->
                replica.name().equals(event.source()) || replica.target().equals(event.source());
        if (all.stream().anyMatch(from)) {
            return own.stream().anyMatch(from);
        }
        Set<String> words =
                Set.copyOf(List.of((event.source() + " " + event.text()).split("[\\s,:;()]+|\\.(\\s|$)", -1)));
        Predicate<Subject> named = replica -> (!replica.model().isEmpty() && words.contains(replica.model()))
                || replica.placement()
                        .label(Placement.POOL)
                        .filter(words::contains)
                        .isPresent();
        return own.stream().anyMatch(named) || all.stream().noneMatch(named);
    }

    /** The times that none of the replica's frames should lie across. */
    public NavigableSet<Long> cuts(String replica) {
        NavigableSet<Long> cuts = new TreeSet<>();
        models.values().stream().filter(tally -> tally.has(replica)).forEach(tally -> cuts.addAll(tally.cuts(replica)));
        return cuts;
    }

    /** @param frames of one replica, in order of time. It may have served several models in turn. */
    public void add(List<Observation> frames) {
        frames.stream()
                .filter(one -> one.frame().seconds() > 0)
                .collect(Collectors.groupingBy(Observation::model))
                .forEach((model, its) -> {
                    Subject replica = its.get(its.size() - 1).subject();
                    Share share = shares.getOrDefault(replica.name(), Share.NONE);
                    ModelTally tally = models.get(model);
                    if (tally == null || share == Share.NONE) {
                        return;
                    }
                    List<Frame> within = its.stream()
                            .map(Observation::frame)
                            .filter(frame -> tally.span().holds(frame.time()))
                            .toList();
                    if (!within.isEmpty()) {
                        tally.add(
                                replica,
                                within,
                                share,
                                site.prices().of(replica.placement()).orElse(Double.NaN));
                    }
                });
    }

    public Review review(boolean simulated, List<String> omissions) {
        Watched all = new Watched();
        models.values().forEach(tally -> all.add(tally.watched));
        return new Review(
                site.name(),
                simulated,
                span,
                all.coverage(span),
                models.values().stream()
                        .flatMap(tally -> tally.review(site.percentiles(), detail.stepMillis() > 0).stream())
                        .sorted(Comparator.comparingDouble(model -> model.requests() > 0 ? -model.requests() : 0))
                        .toList(),
                omissions);
    }
}

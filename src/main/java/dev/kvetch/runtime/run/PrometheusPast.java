package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.frames.FleetTracker;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.prometheus.PrometheusSource;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.runtime.query.RemotePast;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** Asks a site's Prometheus for the past that a chart shows and history lacks. */
final class PrometheusPast implements RemotePast {
    private static final int MOST_KEPT = 3;

    private record Kept(Target source, List<LabelMatcher> only, long leastStep, Span span, Outline outline) {}

    private final Profiles profiles;
    private final Http http;
    private final Wording wording;
    /** A chart that follows the present asks for the same past again and again. */
    private final Deque<Kept> kept = new ArrayDeque<>();

    PrometheusPast(Profiles profiles, Http http, Wording wording) {
        this.wording = wording;
        this.profiles = profiles;
        this.http = http;
    }

    @Override
    public synchronized Outline read(Site site, Scope scope, Span span, long leastStep) {
        Optional<Target> replica = site.target(scope.name()).filter(any -> scope.kind() == Scope.Kind.REPLICA);
        List<Target> members =
                scope.kind() == Scope.Kind.REPLICA ? replica.stream().toList() : site.targets();
        Target source = sourceOf(members, site).orElse(null);
        if (source == null) {
            return NONE.read(site, scope, span, leastStep);
        }
        List<LabelMatcher> only = replica.map(PrometheusPast::whose).stream().toList();
        for (Kept known : kept) {
            if (known.source().equals(source)
                    && known.only().equals(only)
                    && known.leastStep() == leastStep
                    && known.span().from() <= span.from()
                    && known.span().to() >= span.to()) {
                return known.outline();
            }
        }
        Outline outline = ask(source, only, span, leastStep);
        if (outline.warnings().isEmpty()) {
            kept.addFirst(new Kept(source, only, leastStep, span, outline));
        }
        if (kept.size() > MOST_KEPT) {
            kept.removeLast();
        }
        return outline;
    }

    @Override
    public Review review(Site site, Span span, boolean byPeriod, DoubleConsumer progress, Review own) {
        Target source = sourceOf(site.targets(), site).orElse(null);
        if (source == null) {
            return own;
        }
        ReplaySource past = ReplaySource.ofLongSpan(source, span, "that time", profiles, progress);
        try (Replay replay = Replay.open(past, profiles, found -> site.withTargets(found.targets()), wording)) {
            return replay.history().review(span, byPeriod, share -> {});
        } catch (IOException failed) {
            return own.withOmission("The rest could not be read from Prometheus: " + failed.getMessage());
        }
    }

    /** The Prometheus that holds all of these. A total of only some members would read low. */
    private static Optional<Target> sourceOf(List<Target> members, Site site) {
        Set<String> origins = members.stream().map(Target::origin).collect(Collectors.toSet());
        return site.targets().stream()
                .filter(target -> target.isPrometheus() && origins.equals(Set.of(target.page())))
                .findFirst();
    }

    private static LabelMatcher whose(Target replica) {
        String pod = replica.hardware().pod();
        return pod.isEmpty() ? new LabelMatcher("instance", "=", replica.name()) : new LabelMatcher("pod", "=", pod);
    }

    private Outline ask(Target source, List<LabelMatcher> only, Span span, long leastStep) {
        FleetTracker tracker = new FleetTracker(profiles, Site.of(List.of(), profiles));
        Map<String, List<Observation>> replicas = new LinkedHashMap<>();
        try {
            PrometheusSource prometheus = new PrometheusSource(
                    source, List.of(), http, profiles, SummaryJudge::score, new PrometheusSource.Listener() {
                        @Override
                        public void targets(List<Target> found, long time) {}

                        @Override
                        public void input(Input input) {
                            if (input instanceof Scrape.Body summary) {
                                // It comes at a multiple of the step, and belongs to the step that ends there.
                                tracker.accept(summary.source(), summary.time() - 1, 0, summary.text())
                                        .observations()
                                        .forEach(one -> replicas.computeIfAbsent(
                                                        one.replica(), unused -> new ArrayList<>())
                                                .add(one));
                            }
                        }
                    });
            long step = prometheus.outline(span, leastStep, only);
            return new Outline(List.copyOf(replicas.values()), step, prometheus.warnings());
        } catch (ProblemException failed) {
            return new Outline(
                    List.of(),
                    leastStep,
                    List.of("The charts' earlier past could not be read from " + source.name() + ": "
                            + failed.problem().message()));
        }
    }
}

package dev.kvetch.runtime.run;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.ingest.discovery.Discovery;
import dev.kvetch.ingest.prometheus.PrometheusSource;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Polls one discovery target, on a thread of its own. */
final class DiscoveryLoop implements AutoCloseable {
    /** The site's own targets wait at most this long for their backfill. */
    static final Duration FILL_IN_LIMIT = Duration.ofSeconds(30);

    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    /** Called on the loop's thread. */
    interface Listener extends PrometheusSource.Listener {
        /** @param seconds how long the attempt took */
        void failed(Problem problem, double seconds);

        void warnings(List<String> warnings);

        /** Called once, when there is no more backfill to wait for. */
        void caughtUp();

        boolean needsDetail(String replica);
    }

    private final Thread thread;
    private final Listener listener;
    private volatile boolean closed;
    private @Nullable PrometheusSource prometheus;
    private boolean filledIn;

    DiscoveryLoop(Target discoveryTarget, Site site, Http http, Profiles profiles, Listener listener) {
        this.listener = listener;
        thread = new DaemonThreads("kvetch-find").newThread(() -> {
            if (discoveryTarget.discovery().orElseThrow().kind() == DiscoveryConfig.Kind.PROMETHEUS) {
                follow(discoveryTarget, site, http, profiles);
            } else {
                discover(Discovery.of(discoveryTarget, http, profiles.platform()));
            }
        });
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void discover(Discovery discovery) {
        for (boolean first = true; !closed; first = false) {
            boolean answered = attempt(() -> listener.targets(discovery.find(), System.currentTimeMillis()));
            if (first) {
                listener.caughtUp();
            }
            rest(answered ? discovery.every() : AFTER_FAILURE);
        }
    }

    private void follow(Target discoveryTarget, Site site, Http http, Profiles profiles) {
        List<Target> direct = site.targets().stream()
                .filter(target -> target.discovery().isEmpty())
                .toList();
        long deadline = System.nanoTime() + FILL_IN_LIMIT.toNanos();
        for (boolean first = true; !closed; first = false) {
            boolean answered = attempt(() -> {
                PrometheusSource source = prometheus != null
                        ? prometheus
                        : new PrometheusSource(discoveryTarget, direct, http, profiles, SummaryJudge::score, listener);
                prometheus = source;
                // A Prometheus that was down at first still backfills, though not the site's own targets.
                if (filledIn) {
                    source.poll(System.currentTimeMillis(), listener::needsDetail);
                } else {
                    long limit = System.nanoTime() < deadline ? deadline : System.nanoTime() + FILL_IN_LIMIT.toNanos();
                    source.fillIn(System.currentTimeMillis(), () -> !closed && System.nanoTime() < limit);
                    filledIn = true;
                }
                listener.warnings(source.warnings());
            });
            if (first) {
                listener.caughtUp();
            }
            rest(answered ? requireNonNull(prometheus).pause(site.interval()) : AFTER_FAILURE);
        }
        if (prometheus != null) {
            prometheus.close();
        }
    }

    private interface Attempt {
        void run() throws ProblemException;
    }

    private boolean attempt(Attempt attempt) {
        long began = System.nanoTime();
        try {
            attempt.run();
            return true;
        } catch (ProblemException failure) {
            listener.failed(failure.problem(), (System.nanoTime() - began) / 1e9);
        } catch (Exception fault) {
            // It must go on asking, and the fault must be seen. OkHttp can throw an undeclared interrupt when it is
            // closed.
            listener.failed(
                    new Problem(Problem.Kind.UNREACHABLE, "its answer could not be read", "")
                            .withDetail(Text.line(fault.toString(), 160)),
                    0);
        }
        return false;
    }

    private void rest(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}

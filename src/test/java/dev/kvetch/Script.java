package dev.kvetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.time.Duration;

/** Feeds hand-written scrapes to a pipeline on a virtual clock. */
public final class Script {
    public static final long START = 1_800_000_000_000L;

    public final Pipeline pipeline;
    private long now = START;

    public Script() {
        this(Fixtures.SITE);
    }

    public Script(Site site) {
        pipeline = new Pipeline(Fixtures.PROFILES, site, true);
    }

    /** A histogram's lines. {@code buckets} alternates bounds and cumulative counts, and ends with the total. */
    public static String histogram(String name, String labels, double sum, double... buckets) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i + 1 < buckets.length; i += 2) {
            text.append(name + "_bucket{" + labels + ",le=\"" + buckets[i] + "\"} " + buckets[i + 1] + "\n");
        }
        double total = buckets[buckets.length - 1];
        return text + name + "_bucket{" + labels + ",le=\"+Inf\"} " + total + "\n" + name + "_count{" + labels + "} "
                + total + "\n" + name + "_sum{" + labels + "} " + sum + "\n";
    }

    public Script scrape(String source, String body) {
        pipeline.accept(new Scrape.Body(now, source, 0, (body + "\n").getBytes(UTF_8)));
        return this;
    }

    public Script scrape(String body) {
        return scrape("a", body);
    }

    public Script fail(String source) {
        return fail(source, "connection refused");
    }

    public Script fail(String source, String why) {
        pipeline.accept(new Scrape.Failure(now, source, 0, new Problem(Problem.Kind.UNREACHABLE, why, ""), ""));
        return this;
    }

    public Script after(double seconds) {
        pipeline.tick(now);
        now += Math.round(seconds * 1000);
        return this;
    }

    public Snapshot snapshot() {
        pipeline.tick(now);
        return pipeline.snapshot(now);
    }

    public Focus focus(Scope scope, Duration range) {
        pipeline.tick(now);
        return pipeline.snapshot(now, new View(scope, range)).focus().orElseThrow();
    }

    /** Of the first replica. */
    public Reading read(Kpi kpi) {
        return snapshot().replicas().get(0).readings().get(kpi);
    }

    public double figure(Kpi kpi) {
        return read(kpi).figure();
    }

    public Reading.Reason whyMissing(Kpi kpi) {
        return read(kpi) instanceof Reading.Missing missing ? missing.reason() : null;
    }
}

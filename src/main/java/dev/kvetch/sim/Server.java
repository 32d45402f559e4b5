package dev.kvetch.sim;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What runs at a replica's address from one start to the next: an API server, and an engine for each rank. */
final class Server {
    /** vLLM's balancer counts a waiting request as so many running ones. */
    private static final int WEIGHT_OF_WAITING = 4;

    /** How often the ranks' counts reach the balancer. */
    private static final double REPORT_SECONDS = 0.1;

    private final List<Engine> engines;
    private final FrontEnd frontEnd;
    private final ToDoubleFunction<Knob> setting;
    private final int[] sentSinceReport;
    private double reported;
    private int turn;

    Server(double started, List<Engine> engines, ToDoubleFunction<Knob> setting) {
        this.engines = engines;
        this.frontEnd = new FrontEnd(started);
        this.setting = setting;
        this.sentSinceReport = new int[engines.size()];
        this.reported = started;
    }

    List<Engine> engines() {
        return engines;
    }

    boolean fits(Job job) {
        return engines.stream().allMatch(engine -> engine.fits(job));
    }

    void receive(Job job) {
        frontEnd.add(job);
    }

    int queued() {
        return frontEnd.waiting().size()
                + engines.stream().mapToInt(Engine::queued).sum();
    }

    /** When the next step ends; NaN while none runs. */
    double nextEvent() {
        return engines.stream()
                .mapToDouble(Engine::nextEvent)
                .filter(Double::isFinite)
                .min()
                .orElse(Double.NaN);
    }

    Stream<Job> jobs() {
        return Stream.concat(frontEnd.waiting().stream(), engines.stream().flatMap(Engine::jobs));
    }

    void advanceTo(double until) {
        frontEnd.advanceTo(
                until, setting.applyAsDouble(Knob.REQUEST_CPU), setting.applyAsDouble(Knob.API_CORES), this::schedule);
        engines.forEach(engine -> engine.advanceTo(until));
    }

    /** The processes are gone, and with them every request. */
    void kill(double time) {
        jobs().forEach(job -> job.end(Job.ERROR, time));
        engines.forEach(Engine::dropLeases);
    }

    String metrics() {
        engines.forEach(engine -> engine.metrics.frontEnd(frontEnd.cpuSeconds()));
        return MetricsPage.merge(
                engines.stream().map(engine -> engine.metrics.text()).toList());
    }

    private void schedule(Job job) {
        engines.forEach(engine -> engine.advanceTo(job.queued));
        if (!leastLoaded(job.queued).submit(job)) {
            job.end(Job.ERROR, job.queued);
        }
    }

    /** It goes by what the ranks last reported, so one that hangs is still sent requests. */
    private Engine leastLoaded(double time) {
        if (time - reported >= REPORT_SECONDS) {
            reported = time;
            Arrays.fill(sentSinceReport, 0);
        }
        turn = (turn + 1) % engines.size();
        int best = turn;
        for (int rank = 0; rank < engines.size(); rank++) {
            best = load(rank) < load(best) ? rank : best;
        }
        sentSinceReport[best]++;
        return engines.get(best);
    }

    private int load(int rank) {
        Engine.Report report = engines.get(rank).report();
        return WEIGHT_OF_WAITING * (report.waiting() + sentSinceReport[rank]) + report.running();
    }
}

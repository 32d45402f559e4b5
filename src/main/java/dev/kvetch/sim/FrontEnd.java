package dev.kvetch.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A replica's API server. It prepares one request after another, and no scheduler knows of those that wait here. */
final class FrontEnd {
    private final List<Job> waiting = new ArrayList<>();
    private double time;
    private double cpuSeconds;

    /** The CPU time that the first request has had. */
    private double spent;

    FrontEnd(double started) {
        this.time = started;
    }

    /** Several prefill replicas hand requests over, so they need not come in the order of their arrival. */
    void add(Job job) {
        int place = waiting.size();
        while (place > 0 && waiting.get(place - 1).arrived > job.arrived) {
            place--;
        }
        waiting.add(place, job);
    }

    List<Job> waiting() {
        return waiting;
    }

    double cpuSeconds() {
        return cpuSeconds + spent;
    }

    /** @param scheduler gets each request that is ready, with its {@code queued} set to that moment */
    void advanceTo(double until, double cpuPerRequest, double cores, Consumer<Job> scheduler) {
        while (!waiting.isEmpty() && waiting.get(0).arrived <= until) {
            double start = Math.max(time, waiting.get(0).arrived);
            double end = start + Math.max(0, cpuPerRequest - spent) / cores;
            if (end > until) {
                spent += (until - start) * cores;
                break;
            }
            cpuSeconds += Math.max(spent, cpuPerRequest);
            spent = 0;
            time = end;
            Job job = waiting.remove(0);
            job.queued = end;
            scheduler.accept(job);
        }
        time = until;
    }
}

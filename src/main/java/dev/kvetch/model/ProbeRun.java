package dev.kvetch.model;

import java.util.List;

/** Probes that were fired together, and what they showed. A pair's first side is the one under suspicion. */
public record ProbeRun(ProbeFinding finding, List<Side> sides) {
    public record Side(String label, String target, String address, ProbeSpec spec, List<ProbeResult> results) {
        public Exact over(Measure measure) {
            return measure.over(results);
        }

        public long failed() {
            return results.stream().filter(result -> !result.ok()).count();
        }

        public boolean buffered() {
            return 2 * results.stream().filter(ProbeResult::buffered).count() > results.size();
        }
    }

    public List<ProbeResult> results() {
        return sides.stream().flatMap(side -> side.results().stream()).toList();
    }
}

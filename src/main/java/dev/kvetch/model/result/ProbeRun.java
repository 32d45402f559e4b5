package dev.kvetch.model.result;

import dev.kvetch.model.metric.Exact;
import java.util.List;
import java.util.Locale;

/** Probes that were fired together, and what they showed. A pair's first side is the one under suspicion. */
public record ProbeRun(ProbeFinding finding, List<Side> sides) {
    private static final int MOST_STORED = 256;

    /** What a side stands for in its pair. */
    public enum Role {
        SINGLE(""),
        GATEWAY("Gateway"),
        REPLICA("Replica"),
        SUSPECT("Suspect"),
        PEER("Peer"),
        WARM("Warm"),
        COLD("Cold"),
        BESIDE("Beside"),
        ALONE("Alone"),
        HUGE_PROMPT("Huge prompt");

        private final String label;

        Role(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public record Side(Role role, String target, String address, ProbeSpec spec, List<ProbeResult> results) {
        public String label() {
            return role.label;
        }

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

    /** Its timings, with no prompt, answer or address, and with few enough requests to be stored. */
    public ProbeRun withoutText() {
        return new ProbeRun(
                finding,
                sides.stream()
                        .map(side -> new Side(
                                side.role(),
                                side.target(),
                                "",
                                side.spec().withPrompt("", side.spec().promptTokens()),
                                side.results().stream()
                                        .limit(MOST_STORED)
                                        .map(ProbeResult::withoutText)
                                        .toList()))
                        .toList());
    }

    /** @throws IllegalArgumentException for one, from a file, that no probe could have given */
    public ProbeRun checked() {
        if (finding.targets().isEmpty()
                || sides.stream().anyMatch(side -> side.results().isEmpty())) {
            throw new IllegalArgumentException("a probe needs a target and a result");
        }
        return this;
    }

    /** For a simulator, whose clock is not the probe's. */
    public ProbeRun at(long time) {
        return new ProbeRun(
                new ProbeFinding(
                        time,
                        finding.pairing(),
                        finding.targets(),
                        finding.outcome(),
                        finding.headline(),
                        finding.detail(),
                        finding.ttft(),
                        finding.startsWithName(),
                        finding.addedDelay()),
                sides);
    }
}

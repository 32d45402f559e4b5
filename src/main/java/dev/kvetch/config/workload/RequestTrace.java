package dev.kvetch.config.workload;

import dev.kvetch.model.metric.Unit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Requests as production had them: when each came, its lengths, and the prefixes that it shared. Their text is generated.
 *
 * @param requests in order of time
 */
public record RequestTrace(FileOrigin origin, List<Arrival> requests) implements Workload {
    /** Of one of Mooncake's prefix blocks. */
    public static final int BLOCK_TOKENS = 512;

    /** Of the mean rate. One minute of random arrivals differs from it by less. */
    private static final double UNUSUAL_SHARE = 0.25;

    /**
     * @param at seconds after the first; 0 throughout a trace with no times
     * @param blocks ids of the prompt's blocks, of which equal ones hold equal text; may be empty
     */
    public record Arrival(int line, double at, int promptTokens, int outputTokens, List<Long> blocks) {
        Arrival cutTo(WorkloadFile.Caps caps) {
            return new Arrival(
                    line,
                    at,
                    Math.min(promptTokens, caps.longestPrompt().orElse(promptTokens)),
                    Math.min(outputTokens, caps.maxTokens().orElse(outputTokens)),
                    blocks);
        }

        Arrival movedTo(double time) {
            return new Arrival(line, time, promptTokens, outputTokens, blocks);
        }

        /** Notes its blocks as sent, and gives how many of its first tokens were sent before. */
        public int repeatedTokens(Set<Long> sent) {
            List<Long> used = blocks.subList(0, Math.min(blocks.size(), (promptTokens - 1) / BLOCK_TOKENS + 1));
            long known = used.stream().takeWhile(sent::contains).count();
            sent.addAll(used);
            return (int) Math.min(promptTokens, known * BLOCK_TOKENS);
        }
    }

    public boolean hasTimes() {
        return requests.get(requests.size() - 1).at() > 0;
    }

    /** The seconds after which a replay starts over. */
    public double period() {
        return requests.get(requests.size() - 1).at() * requests.size() / Math.max(1, requests.size() - 1);
    }

    @Override
    public String describe() {
        Set<Long> sent = new HashSet<>();
        double repeated = requests.stream()
                .mapToDouble(request -> request.repeatedTokens(sent))
                .sum();
        double prompts = requests.stream().mapToDouble(Arrival::promptTokens).sum();
        double outputs = requests.stream().mapToDouble(Arrival::outputTokens).sum();
        return origin.holding(requests.size(), "request")
                + (hasTimes() ? " (" + pace() + ")" : "")
                + ", a mean of " + Math.round(prompts / requests.size()) + " tokens in ("
                + Unit.RATIO.format(repeated / prompts) + " shared) and " + Math.round(outputs / requests.size())
                + " out"
                + origin.remarks();
    }

    /** A step replays only the trace's beginning, which may be far from its mean. */
    private String pace() {
        double mean = requests.size() / period();
        double atFirst =
                requests.stream().takeWhile(request -> request.at() < 60).count() / 60.0;
        boolean unusual = period() > 120 && Math.abs(atFirst / mean - 1) > UNUSUAL_SHARE;
        return Unit.SECONDS.format(period()) + " at " + Unit.PER_SECOND.format(mean)
                + (unusual ? ", but its first minute at " + Unit.PER_SECOND.format(atFirst) : "");
    }
}

package dev.kvetch.sim;

import java.util.ArrayList;
import java.util.List;

/**
 * What the users of a fleet felt over some time, measured on their side.
 *
 * @param firstToken the p90, in which those still waiting count with their wait so far
 * @param perToken the p90 of the answers' paces
 * @param failed the share of requests that were lost
 * @param down the replicas that should serve and do not
 */
public record UserLatency(double firstToken, double perToken, double longestGap, double failed, int down) {
    /** Gathers it. One that is closed keeps nothing, so that a long run does not grow. */
    static final class Tally implements Client {
        private final List<Double> firstTokens = new ArrayList<>();
        private final List<Double> paces = new ArrayList<>();
        private boolean open;
        private double longestGap;
        private int lost;

        void open() {
            firstTokens.clear();
            paces.clear();
            longestGap = 0;
            lost = 0;
            open = true;
        }

        /** A token came, or has still not come. */
        void waited(Job job, double until) {
            if (job.generated > 0) {
                longestGap = Math.max(longestGap, until - job.lastToken);
            } else if (open) {
                firstTokens.add(until - job.sent);
            }
        }

        @Override
        public void token(Job job, double time) {
            waited(job, time);
        }

        @Override
        public void ended(Job job, double time) {
            if (job.failed()) {
                lost();
            } else if (open && job.generated > 1) {
                paces.add((job.lastToken - job.firstToken) / (job.generated - 1));
            }
        }

        void lost() {
            lost++;
        }

        /** @param heldTokens how many a gateway gathers before it passes any on, after its {@code delay} */
        UserLatency close(int down, double delay, double heldTokens) {
            open = false;
            double held = heldTokens > 0 ? heldTokens * p90(paces) : 0;
            return new UserLatency(
                    p90(firstTokens) + delay + held,
                    p90(paces),
                    Math.max(longestGap, held),
                    lost / Math.max(1.0, lost + paces.size()),
                    down);
        }

        private static double p90(List<Double> values) {
            return values.stream()
                    .sorted()
                    .skip((long) (0.9 * values.size()))
                    .findFirst()
                    .orElse(Double.NaN);
        }
    }
}

package dev.kvetch.sim;

import java.util.List;

/**
 * The inside of one engine at a moment, which no metric shows. Times are the scenario's seconds.
 *
 * @param waiting the head of the queue, which is {@code queued} long
 * @param steps the last few seconds', oldest first
 */
public record EngineState(
        double time,
        boolean hung,
        List<Request> waiting,
        int queued,
        List<Request> running,
        int batchLimit,
        Pool pool,
        List<Step> steps) {
    /**
     * @param shared the tokens of its prompt that it shares with others
     * @param computed the tokens that it has in the pool, shared ones included
     */
    public record Request(int prompt, int shared, int computed, int generated, boolean preempted) {
        public boolean prefilling() {
            return generated == 0 || computed < prompt + generated - 1;
        }
    }

    /**
     * In tokens.
     *
     * @param cached prefixes that nobody uses now
     * @param evicted what preemptions have thrown away since the start
     */
    public record Pool(int capacity, long held, long cached, long evicted, int preemptions) {}

    public record Step(double start, double seconds, int prefilled) {}
}

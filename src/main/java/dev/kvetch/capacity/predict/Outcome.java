package dev.kvetch.capacity.predict;

import dev.kvetch.model.kpi.Slo;

/** What the requests of one or more runs of a {@link BatchQueue} met with. */
final class Outcome {
    final Tally ttft = new Tally();
    final Tally itl = new Tally();
    final Tally tpot = new Tally();
    final Tally e2e = new Tally();
    final Tally queue = new Tally();

    double seconds;
    double requestSeconds;
    double prefillSeconds;

    /** For how long a request waited for a place in the batch, and for KV cache. */
    double cappedSeconds;

    double outOfCacheSeconds;

    /** The requests that got their first token. */
    double served;

    double batch() {
        return requestSeconds / seconds;
    }

    double rate() {
        return served / seconds;
    }

    /** How far past its limit a latency is, as a ratio. It is 0 for a limit on anything else. */
    double excess(Slo.Limit limit) {
        double figure = switch (limit.kpi()) {
            case TTFT -> ttft.at(limit.percentile());
            case ITL -> itl.at(limit.percentile());
            case TPOT -> tpot.at(limit.percentile());
            case E2E -> e2e.at(limit.percentile());
            case QUEUE_TIME -> queue.at(limit.percentile());
            default -> 0;
        };
        return figure > 0 ? figure / limit.first() : 0;
    }
}

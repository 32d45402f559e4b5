package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PREFILL_QUEUES;
import static dev.kvetch.diagnosis.feature.StateFeatures.ROLE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.WaitFeatures.KV_WAIT;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.topology.Role;

/** Requests wait for their KV cache to be sent from a prefill node, which has no queue of its own. */
final class KvTransferRule extends Rule {
    KvTransferRule() {
        super(Cause.KV_TRANSFER, Inputs.needs().wants(KV_WAIT, PREFILL_QUEUES, PROMPT_LENGTH, ROLE, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift wait = in.get(KV_WAIT);
        double seconds = wait.now().value();
        // An engine that does both reports that nothing waits for a transfer, although it makes none.
        if (Double.isNaN(seconds) || (seconds == 0 && in.get(ROLE) == Role.BOTH)) {
            return new NotApplicable();
        }
        // Where the transfer is not timed, the wait includes the prefill itself.
        if (!wait.quantity().equals(Kpi.KV_TRANSFER_TIME) && in.get(PREFILL_QUEUES)) {
            return new NotChecked(Condition.PREFILL_QUEUES);
        }
        Fact.Level now = new Fact.Level(wait.quantity(), wait.now());
        double before = wait.before().value();
        if (Double.isNaN(before)) {
            return seconds >= CauseLimits.SLOW_TRANSFER_SECONDS
                    ? fits(Weights.STRONG_WEIGHT, Confidence.MEDIUM, now)
                    : new RuledOut(now);
        }
        // A longer prompt has more to send.
        double longer =
                in.get(PROMPT_LENGTH).ratio() > 1 ? in.get(PROMPT_LENGTH).ratio() : 1;
        double usual = before * longer;
        if (seconds < CauseLimits.SLOWER_TRANSFER_FACTOR * usual
                || seconds - usual < CauseLimits.NOTICEABLE_TRANSFER_SECONDS) {
            return new RuledOut(now);
        }
        return fits(Weights.STRONG_WEIGHT + Math.log1p(seconds - usual), confidence(in), wait.moved());
    }
}

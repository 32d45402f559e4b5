package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.FreezeFeatures.FROZE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END_CPU;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** First tokens are late by more than the engine accounts for, so the time is lost in the API server. */
final class FrontEndRule extends Rule {
    FrontEndRule() {
        super(Cause.FRONT_END, Inputs.needs(FRONT_END).wants(FRONT_END_CPU, FROZE, STEP_TIME, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift time = in.get(FRONT_END).shift();
        double seconds = time.now().value();
        Fact.Level now = new Fact.Level(time.quantity(), time.now());
        Fact.Level cpu = in.get(FRONT_END_CPU);
        boolean saturated = cpu.value() >= CauseLimits.BUSY_CORE_SHARE;
        if (!time.known()) {
            if (seconds < CauseLimits.NOTICEABLE_FRONT_END_SECONDS) {
                return new RuledOut(now);
            }
            return saturated && seconds >= CauseLimits.SLOW_FRONT_END_SECONDS
                    ? fits(Weights.STRONG_WEIGHT, Confidence.MEDIUM, now, cpu)
                    : new NotChecked(Condition.NO_BASELINE);
        }
        Shift ttft = in.get(FRONT_END).ttft();
        double added = seconds - time.before().value();
        if (time.ratio() < CauseLimits.SLOWER_FRONT_END_FACTOR
                || added < CauseLimits.NOTICEABLE_FRONT_END_SECONDS
                || added
                        < CauseLimits.FRONT_END_SHARE
                                * (ttft.now().value() - ttft.before().value())) {
            return new RuledOut(now);
        }
        // A request that arrives during a long step waits for its end before the engine sees it.
        if ((in.get(FROZE) || in.get(STEP_TIME).ratio() >= CauseLimits.SLOWER_STEP_FACTOR) && !saturated) {
            return new NotChecked(Condition.LONG_STEPS);
        }
        double weight = Math.log(ttft.now().value() / (ttft.now().value() - added));
        return saturated
                ? fits(Weights.STRONG_WEIGHT + weight, confidence(in), time.moved(), cpu)
                : fits(Math.min(Weights.STRONG_WEIGHT, weight), confidence(in).lower(), time.moved());
    }
}

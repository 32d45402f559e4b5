package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.LEAKED;
import static dev.kvetch.diagnosis.feature.CacheFeatures.NEVER_FREED;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.topology.Role;

/** More of the KV cache is in use than the running requests can hold, and it is never given back. */
final class KvLeakRule extends Rule {
    KvLeakRule() {
        super(Cause.KV_LEAK, Inputs.needs(KV_USAGE, LEAKED).wants(NEVER_FREED, SEEN_HEALTHY));
    }

    /** A prefill node holds the blocks of finished requests until a decode node fetches them. */
    @Override
    boolean appliesTo(Role role) {
        return role == Role.BOTH || role == Role.DECODE;
    }

    @Override
    Result examine(Features in) {
        Fact.Level leaked = in.get(LEAKED);
        if (leaked.value() < CauseLimits.LEAKED_KV_SHARE) {
            return new RuledOut(leaked);
        }
        return in.get(NEVER_FREED)
                ? fits(Weights.STRONG_WEIGHT + leaked.value(), confidence(in), leaked)
                : new NotChecked(Condition.KV_MAY_BE_HELD);
    }
}

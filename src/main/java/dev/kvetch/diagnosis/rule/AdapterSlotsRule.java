package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTERS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTER_SLOTS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ANY_WAITING;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** Requests wait for a LoRA slot, while the batch and the KV cache have room. */
final class AdapterSlotsRule extends Rule {
    AdapterSlotsRule() {
        super(Cause.ADAPTER_SLOTS, Inputs.needs().wants(ADAPTERS, ADAPTER_SLOTS, ANY_WAITING, BATCH_FULL, KV_FULL));
    }

    @Override
    Result examine(Features in) {
        Fact.Level adapters = in.get(ADAPTERS);
        Fact.Level slots = in.get(ADAPTER_SLOTS);
        if (Double.isNaN(adapters.value() + slots.value())) {
            return new NotApplicable();
        }
        if (adapters.value() < slots.value()) {
            return new RuledOut(adapters);
        }
        // An adapter beyond the slots is one that waited, however briefly.
        if (!in.get(ANY_WAITING) && adapters.value() == slots.value()) {

            return new RuledOut(Condition.NO_QUEUE);
        }
        if (in.get(BATCH_FULL) || in.get(KV_FULL)) {
            return new NotChecked(in.get(KV_FULL) ? Condition.KV_FULL : Condition.BATCH_FULL);
        }
        if (!in.get(ANY_WAITING)) {
            return fits(Weights.STRONG_WEIGHT, Confidence.MEDIUM, adapters, slots, Condition.KV_HAS_ROOM);
        }
        // Some engines count only the adapters that have a slot, so all slots being taken is all that they show.
        return adapters.value() > slots.value()
                ? fits(Weights.NO_SLOT_WEIGHT, Confidence.HIGH, adapters, slots, Condition.KV_HAS_ROOM)
                : fits(Weights.HINT_WEIGHT, Confidence.MEDIUM, adapters, slots, Condition.KV_HAS_ROOM);
    }
}

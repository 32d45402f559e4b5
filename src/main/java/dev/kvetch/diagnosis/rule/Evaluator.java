package dev.kvetch.diagnosis.rule;

import dev.kvetch.diagnosis.feature.Feature;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.StateFeatures;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Fact;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the rules, and holds each to the inputs that it declares. */
public final class Evaluator {
    /** In the order in which causes are listed, and in which those of equal weight rank. */
    static final List<Rule> RULES = List.of(
            new LoadRule(),
            new LongPromptsRule(),
            new KvPressureRule(),
            new LongAnswersRule(),
            new KvLeakRule(),
            new KvTransferRule(),
            new AdapterSlotsRule(),
            new FrontEndRule(),
            new SettingRule(),
            new SlowDeviceRule(),
            new CacheMissRule(),
            new PrefillStallRule(),
            new RestartRule(),
            new SpecDecodeRule(),
            new RoutingSkewRule(),
            new BandwidthRule(),
            new HostBoundRule(),
            new StallRule(),
            new ErrorsRule());

    private record Declared(Rule rule, Features all) implements Features {
        @Override
        public <T> T get(Feature<T> feature) {
            return all.get(checked(feature));
        }

        @Override
        public Optional<Fact> missing(Feature<?> feature) {
            return all.missing(checked(feature));
        }

        private <T> Feature<T> checked(Feature<T> feature) {
            if (!rule.inputs.declares(feature)) {
                throw new IllegalStateException(
                        "The rule for " + rule.cause.id() + " reads \"" + feature + "\" without declaring it.");
            }
            return feature;
        }
    }

    private Evaluator() {}

    public static Map<Cause, Result> evaluate(Features features) {
        Map<Cause, Result> results = new LinkedHashMap<>();
        RULES.forEach(rule -> results.put(rule.cause, evaluate(rule, features)));
        return results;
    }

    static Result evaluate(Rule rule, Features features) {
        if (!rule.appliesTo(features.get(StateFeatures.ROLE))) {
            return new Result.NotApplicable();
        }
        for (Feature<?> need : rule.inputs.needed()) {
            Optional<Fact> missing = features.missing(need);
            if (missing.isPresent()) {
                return new NotChecked(missing.get());
            }
        }
        return rule.examine(new Declared(rule, features));
    }
}

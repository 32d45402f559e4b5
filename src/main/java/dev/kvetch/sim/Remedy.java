package dev.kvetch.sim;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What an operator can do to a fleet. Each changes a setting and nothing more; whether it helps follows from the mechanics. */
public enum Remedy {
    ADD_REPLICA("Add a replica", "The same traffic is shared among one more."),
    RAISE_BATCH_CAP("Raise batch cap", "Four times as many requests may run at once."),
    LOWER_BATCH_CAP("Lower batch cap", "A quarter as many requests may run at once."),
    MORE_KV("More KV memory", "The pool gets all the memory that the weights leave."),
    QUANTISE_KV("Quantise KV", "8 bits in place of 16: twice the tokens fit, and a step reads half the bytes."),
    CHUNKED_PREFILL("Chunked prefill", "A prompt is computed 256 tokens at a time, between the others' tokens."),
    CAP_PROMPTS("Cap prompts", "Prompts are cut to one and a half times their usual length."),
    CAP_ANSWERS("Cap answers", "Answers are cut to one and a half times their usual length."),
    SHARE_PREFIXES(
            "Fix prompt head", "What changes is moved to the end of the prompt, so that its head is shared again."),
    SPECULATION_OFF(
            "Speculation off", "No more time goes into drafts. The speed that good drafts gave does not come back."),
    EVEN_ROUTING("Even routing", "Every replica gets the same weight at the router."),
    FIX_GATEWAY("Fix gateway", "The proxy stops delaying and buffering."),
    MORE_CPU("More CPU", "The host no longer holds the steps up, and the API server gets eight cores."),
    FIX_LINK("Fix KV link", "The link between prefill and decode has its usual speed again."),
    MORE_SLOTS("More adapter slots", "Four times as many LoRA adapters may share a step."),
    ROLL_BACK("Roll back", "Each replica whose engine settings were changed restarts with the old ones."),
    DRAIN("Drain", "The router sends this replica nothing more."),
    RESTART("Restart", "This replica's requests and cache are lost, and it is back after 12 s.");

    private static final int MOST_REPLICAS = 8;
    private static final int CHUNK_TOKENS = 256;
    private static final int LARGEST_BATCH = 1024;
    private static final double MOST_API_CORES = 8;
    private static final int MOST_SLOTS = 256;

    /** The settings that an engine is started with. */
    private static final Set<Knob> OF_THE_ENGINE = EnumSet.of(
            Knob.MAX_BATCH,
            Knob.STEP_TOKENS,
            Knob.CHUNK_TOKENS,
            Knob.MEMORY_SHARE,
            Knob.KV_TOKENS,
            Knob.KV_BITS,
            Knob.DRAFT_TOKENS,
            Knob.PREFIX_CACHING,
            Knob.ADAPTER_SLOTS);

    private final String label;
    private final String effect;

    Remedy(String label, String effect) {
        this.label = label;
        this.effect = effect;
    }

    public String label() {
        return label;
    }

    public String effect() {
        return effect;
    }

    public boolean actsOnOneReplica() {
        return this == DRAIN || this == RESTART;
    }

    /** Whether the fleet has the part that it mends. */
    public boolean appliesTo(SimulatedFleet fleet) {
        return switch (this) {
            case FIX_LINK -> fleet.scenario().layout().split();
            case MORE_SLOTS -> fleet.setting(Knob.ADAPTER_SLOTS, 0) > 0;
            default -> true;
        };
    }

    /** @return why there was nothing to do, if there was not */
    public Optional<String> apply(SimulatedFleet fleet, int replica) {
        double batchCap = fleet.setting(Knob.MAX_BATCH, replica);
        return switch (this) {
            case ADD_REPLICA ->
                unless(fleet.replicas().size() >= MOST_REPLICAS, "there are no more GPUs", fleet::addReplica);
            case RAISE_BATCH_CAP ->
                set(
                        fleet,
                        "the cap is as high as it goes",
                        Map.of(Knob.MAX_BATCH, Math.min(LARGEST_BATCH, 4 * batchCap)));
            case LOWER_BATCH_CAP -> set(fleet, "the cap is 1 already", Map.of(Knob.MAX_BATCH, Math.ceil(batchCap / 4)));
            case MORE_KV ->
                set(
                        fleet,
                        "the pool has all the memory already",
                        Map.of(Knob.KV_TOKENS, 0.0, Knob.MEMORY_SHARE, Knob.MEMORY_SHARE.usual()));
            case QUANTISE_KV -> set(fleet, "KV has 8 bits already", Map.of(Knob.KV_BITS, 8.0));
            case CHUNKED_PREFILL ->
                set(fleet, "prefill is chunked already", Map.of(Knob.CHUNK_TOKENS, (double) CHUNK_TOKENS));
            case CAP_PROMPTS ->
                set(
                        fleet,
                        "prompts are capped already",
                        Map.of(
                                Knob.MAX_PROMPT_TOKENS,
                                Math.rint(
                                        1.5 * (fleet.healthy(Knob.PREFIX_TOKENS) + fleet.healthy(Knob.USER_TOKENS)))));
            case CAP_ANSWERS ->
                set(
                        fleet,
                        "answers are capped already",
                        Map.of(Knob.MAX_TOKENS, Math.rint(1.5 * fleet.healthy(Knob.OUTPUT_TOKENS))));
            case SHARE_PREFIXES -> set(fleet, "every prompt has a shared head already", Map.of(Knob.SHARED, 1.0));
            case SPECULATION_OFF -> set(fleet, "speculation is off already", Map.of(Knob.DRAFT_TOKENS, 0.0));
            case EVEN_ROUTING -> set(fleet, "the weights are even already", Map.of(Knob.WEIGHT, 1.0));
            case FIX_GATEWAY ->
                set(fleet, "no gateway is in the way", Map.of(Knob.GATEWAY_DELAY, 0.0, Knob.GATEWAY_BUFFER, 0.0));
            case MORE_CPU ->
                set(
                        fleet,
                        "no host is short of CPU",
                        all(fleet).anyMatch(one -> fleet.setting(Knob.REQUEST_CPU, one) > 0)
                                ? Map.of(
                                        Knob.HOST_DELAY,
                                        0.0,
                                        Knob.API_CORES,
                                        Math.max(MOST_API_CORES, fleet.healthy(Knob.API_CORES)))
                                : Map.of(Knob.HOST_DELAY, 0.0));
            case FIX_LINK -> set(fleet, "no link is slow", Map.of(Knob.KV_LINK, fleet.healthy(Knob.KV_LINK)));
            case MORE_SLOTS ->
                set(
                        fleet,
                        "no more slots can be had",
                        Map.of(
                                Knob.ADAPTER_SLOTS,
                                Math.min(MOST_SLOTS, 4 * fleet.setting(Knob.ADAPTER_SLOTS, replica))));
            case ROLL_BACK -> rollBack(fleet);
            case DRAIN ->
                unless(
                        all(fleet)
                                .noneMatch(other -> other != replica
                                        && !fleet.scenario().layout().onlyPrefills(other)
                                        && fleet.setting(Knob.WEIGHT, other) > 0),
                        "no other replica could take its traffic",
                        () -> fleet.set(Knob.WEIGHT, replica, 0));
            case RESTART -> {
                fleet.restart(replica);
                yield Optional.empty();
            }
        };
    }

    private static Optional<String> rollBack(SimulatedFleet fleet) {
        List<Integer> changed = all(fleet)
                .filter(replica ->
                        OF_THE_ENGINE.stream().anyMatch(knob -> fleet.setting(knob, replica) != fleet.healthy(knob)))
                .boxed()
                .toList();
        return unless(
                changed.isEmpty(),
                "no setting was changed",
                () -> changed.forEach(replica -> {
                    OF_THE_ENGINE.forEach(knob -> fleet.set(knob, replica, fleet.healthy(knob)));
                    fleet.restart(replica);
                }));
    }

    private static Optional<String> set(SimulatedFleet fleet, String ifSoAlready, Map<Knob, Double> settings) {
        return unless(
                all(fleet)
                        .allMatch(replica -> settings.entrySet().stream()
                                .allMatch(one -> fleet.setting(one.getKey(), replica) == one.getValue())),
                ifSoAlready,
                () -> settings.forEach((knob, value) -> fleet.set(knob, SimulatedFleet.ALL, value)));
    }

    private static Optional<String> unless(boolean pointless, String why, Runnable action) {
        if (pointless) {
            return Optional.of(why);
        }
        action.run();
        return Optional.empty();
    }

    private static IntStream all(SimulatedFleet fleet) {
        return IntStream.range(0, fleet.replicas().size());
    }
}

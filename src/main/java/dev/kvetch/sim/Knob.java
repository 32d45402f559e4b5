package dev.kvetch.sim;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** A setting of the simulated world. A scenario sets each once, and a fault overrides some for a while. */
public enum Knob {
    /** Requests a second, for each replica of the fleet. */
    RATE(2, true),
    PREFIXES(4, false),
    PREFIX_TOKENS(500, true),
    /** The median, as for the answer. */
    USER_TOKENS(180, true),
    OUTPUT_TOKENS(120, true),
    /** The standard deviation of the lengths' logarithm. */
    LENGTH_SPREAD(0.5, false),
    /** The longest answer that clients allow; 0 for a round number at 2.5 times the median. */
    MAX_TOKENS(0, false),
    /** Clients cut their prompts to this; 0 for no cap. */
    MAX_PROMPT_TOKENS(0, false),
    /** The share of requests that begin with one of the common prefixes. */
    SHARED(1, false),
    HUGE_PROMPT_EVERY(0, true),
    HUGE_PROMPT_TOKENS(16_000, true),
    /** By how much traffic rises and falls over a day. */
    DAILY_SWING(0, false),
    BURST_EVERY(0, false),
    BURST_FACTOR(1.8, false),
    CLIENT_TIMEOUT(180, false),
    /** This replica's weight at the router. */
    WEIGHT(1, false),
    MAX_BATCH(64, false),
    /** The tokens that one step may compute. A prompt that is longer is prefilled in chunks. */
    STEP_TOKENS(2048, false),
    /** The most of one prompt that a step computes, so that others get their turn; 0 for no limit. */
    CHUNK_TOKENS(0, false),
    /** The share of the GPU's memory that the engine takes. What the weights leave of it is the KV pool. */
    MEMORY_SHARE(0.9, false),
    /** A pool of this many 16-bit tokens in place of that; 0 for none. */
    KV_TOKENS(0, false),
    KV_BITS(16, false),
    DRAFT_TOKENS(0, false),
    /** The chance that the model keeps each next draft token. */
    ACCEPTANCE(0.8, false),
    /** The share of its clock that heat leaves the GPU. */
    CLOCK(1, false),
    /** The time that the CPU adds to each step. */
    HOST_DELAY(0, true),
    STALLED(0, false),
    DOWN(0, false),
    ERROR_SHARE(0, false),
    /** GiB of GPU memory lost each second. When none is left, the engine dies and starts again. */
    LEAK(0, false),
    GATEWAY_DELAY(0, false),
    /** The bytes of a stream that the gateway gathers before it passes them on. */
    GATEWAY_BUFFER(0, false),
    /** The replica is sent nothing new, and finishes what it has. */
    DRAINING(0, false),
    PREFIX_CACHING(1, false),
    /** The share of requests whose KV blocks are never freed. */
    KV_LEAK(0, false),
    /** GiB a second at which a decode replica fetches KV blocks. */
    KV_LINK(10, false),
    /** The LoRA adapters that clients ask for, each as often as the others. */
    ADAPTERS(0, false),
    /** How many different adapters one step may use; 0 for an engine without LoRA. */
    ADAPTER_SLOTS(0, false),
    /** The CPU time that the API server needs to prepare a request. */
    REQUEST_CPU(0, false),
    API_CORES(1, false);

    private final double usual;
    private final boolean varies;

    Knob(double usual, boolean varies) {
        this.usual = usual;
        this.varies = varies;
    }

    /** Those under the key {@code settings}. */
    public static Map<Knob, Double> read(Yaml yaml) {
        Map<Knob, Double> settings = new EnumMap<>(Knob.class);
        for (Yaml.Entry entry : yaml.entries("settings")) {
            Knob knob = entry.key().as(key -> Spelling.choose(key, "setting", List.of(values()), Knob::id));
            settings.put(knob, entry.value().as(knob::parse));
        }
        return Collections.unmodifiableMap(settings);
    }

    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    double usual() {
        return usual;
    }

    /** Whether the seed makes it a little larger or smaller. */
    boolean varies() {
        return varies;
    }

    double parse(String text) {
        return switch (this) {
            case HUGE_PROMPT_EVERY, BURST_EVERY, CLIENT_TIMEOUT, HOST_DELAY, GATEWAY_DELAY, REQUEST_CPU ->
                Quantities.seconds(text);
            case SHARED, LENGTH_SPREAD, MEMORY_SHARE, DAILY_SWING, ACCEPTANCE, ERROR_SHARE, KV_LEAK ->
                Quantities.ratio(text);
            case CLOCK -> Math.max(0.01, Quantities.ratio(text));
            case STALLED, DOWN, DRAINING, PREFIX_CACHING ->
                Spelling.choose(text, "value", List.of("true", "false"), Function.identity())
                                .equals("true")
                        ? 1
                        : 0;
            case DRAFT_TOKENS -> Quantities.whole(text, 0, 16);
            case ADAPTERS, ADAPTER_SLOTS -> Quantities.whole(text, 0, 256);
            case KV_LINK, API_CORES -> {
                if (Quantities.number(text) <= 0) {
                    throw new ConfigException(id() + " must be above 0");
                }
                yield Quantities.number(text);
            }
            case KV_BITS -> Spelling.choose(text, "size", List.of(8, 16), String::valueOf);
            case PREFIX_TOKENS, GATEWAY_BUFFER, MAX_TOKENS, MAX_PROMPT_TOKENS, CHUNK_TOKENS ->
                Quantities.whole(text, 0, 1_000_000);
            case KV_TOKENS -> Quantities.whole(text, 0, 10_000_000);
            case PREFIXES, USER_TOKENS, OUTPUT_TOKENS, HUGE_PROMPT_TOKENS, MAX_BATCH, STEP_TOKENS ->
                Quantities.whole(text, 1, 10_000_000);
            case RATE, BURST_FACTOR, WEIGHT, LEAK -> {
                if (Quantities.number(text) > 1000) {
                    throw new ConfigException(id() + " may be 1000 at most");
                }
                yield Quantities.number(text);
            }
        };
    }
}

package dev.kvetch.model;

import java.util.Locale;

/** The explanations that Kvetch can give for a slowdown. Their ids are public. */
public enum Cause {
    LOAD("Overload"),
    LONG_PROMPTS("Long prompts"),
    KV_PRESSURE("KV cache pressure"),
    RESTART("Restart"),
    CACHE_MISS("Prefix cache misses"),
    PREFILL_STALL("Prefill freezes"),
    BANDWIDTH("Memory bandwidth limit"),
    SPEC_DECODE("Failing speculation"),
    SLOW_DEVICE("Slow device"),
    HOST_BOUND("Slow host"),
    STALL("Engine stall"),
    ROUTING_SKEW("Uneven routing"),
    GATEWAY("Slow gateway"),
    ERRORS("Failing requests"),
    UNREACHABLE("Unreachable"),
    UNEXPLAINED("Unexplained slowdown");

    private final String label;

    Cause(String label) {
        this.label = label;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String label() {
        return label;
    }
}

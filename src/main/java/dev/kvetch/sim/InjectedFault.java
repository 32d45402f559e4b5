package dev.kvetch.sim;

/** A fault that can be switched on in a running fleet. Each is named for what happens, and not for what it leads to. */
public enum InjectedFault {
    TRAFFIC_SPIKE("Traffic ×5", Knob.RATE),
    LONG_PROMPTS("Long prompts", Knob.USER_TOKENS),
    LONG_ANSWERS("Long answers", Knob.OUTPUT_TOKENS),
    HUGE_PROMPTS("A few huge prompts", Knob.HUGE_PROMPT_EVERY),
    CHANGED_HEAD("Timestamp in prompt", Knob.SHARED),
    BAD_DRAFTS("Bad drafts", Knob.ACCEPTANCE),
    SLOW_GATEWAY("Buffering gateway", Knob.GATEWAY_BUFFER),
    SLOW_LINK("Slow KV link", Knob.KV_LINK),
    MORE_ADAPTERS("Many adapters", Knob.ADAPTERS),
    OVERHEAT("Overheat", Knob.CLOCK),
    STARVE_CPU("Starve CPU", Knob.HOST_DELAY),
    BUSY_API_SERVER("Busy API server", Knob.REQUEST_CPU),
    LEAK_KV("Leak KV", Knob.KV_LEAK),
    BAD_ROLLOUT("Bad rollout", Knob.PREFIX_CACHING),
    ATTRACT_TRAFFIC("Skew routing", Knob.WEIGHT),
    FAIL_REQUESTS("Fail requests", Knob.ERROR_SHARE),
    HANG("Hang", Knob.STALLED),
    CRASH("Crash", Knob.DOWN);

    private final String label;
    private final Knob knob;

    InjectedFault(String label, Knob knob) {
        this.label = label;
        this.knob = knob;
    }

    public String label() {
        return label;
    }

    public boolean affectsOneReplica() {
        return compareTo(OVERHEAT) >= 0;
    }

    /** Whether the fleet has the part that it breaks. */
    public boolean appliesTo(SimulatedFleet fleet) {
        return switch (this) {
            case BAD_DRAFTS -> fleet.setting(Knob.DRAFT_TOKENS, 0) > 0;
            case SLOW_GATEWAY -> fleet.scenario().gateway();
            case ATTRACT_TRAFFIC -> fleet.replicas().size() > 1;
            case SLOW_LINK -> Remedy.FIX_LINK.appliesTo(fleet);
            case MORE_ADAPTERS -> Remedy.MORE_SLOTS.appliesTo(fleet);
            default -> true;
        };
    }

    /** Also when it is the scenario or a slider that went most of the way there. */
    public boolean isOn(SimulatedFleet fleet, int replica) {
        double healthy = fleet.healthy(knob);
        return (fleet.setting(knob, replica) - healthy) / (value(healthy) - healthy) > 0.5 && value(healthy) != healthy;
    }

    public void turn(boolean on, SimulatedFleet fleet, int replica) {
        double healthy = fleet.healthy(knob);
        int affected = affectsOneReplica() ? replica : SimulatedFleet.ALL;
        fleet.set(knob, affected, on ? value(healthy) : healthy);
        if (this == SLOW_GATEWAY) {
            fleet.set(Knob.GATEWAY_DELAY, SimulatedFleet.ALL, on ? 0.4 : 0);
        } else if (this == BAD_ROLLOUT) {
            fleet.restart(replica);
        }
    }

    private double value(double healthy) {
        return switch (this) {
            case TRAFFIC_SPIKE -> 5 * healthy;
            case LONG_PROMPTS -> healthy + 1800;
            case LONG_ANSWERS -> healthy + 600;
            case HUGE_PROMPTS -> 10;
            case CHANGED_HEAD, BAD_ROLLOUT -> 0;
            case SLOW_LINK -> healthy / 100;
            case MORE_ADAPTERS -> healthy + 8;
            case BUSY_API_SERVER -> healthy + 0.6;
            case LEAK_KV -> 0.5;
            case BAD_DRAFTS -> 0.1;
            case SLOW_GATEWAY -> 4096;
            case OVERHEAT -> 0.42;
            case STARVE_CPU -> 0.04;
            case ATTRACT_TRAFFIC -> 16;
            case FAIL_REQUESTS -> 0.22;
            case HANG, CRASH -> 1;
        };
    }
}

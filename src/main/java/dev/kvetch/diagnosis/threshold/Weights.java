package dev.kvetch.diagnosis.threshold;

/** How causes are ranked. A measured weight is the natural logarithm of the factor by which the cause raised the work, so a doubling weighs 0.7. The fixed weights lie on the same scale. */
public final class Weights {
    /** For a cause that is itself the symptom, such as a stall. No measured change reaches it. */
    public static final double CERTAIN_WEIGHT = 5;

    /** Just after a restart every figure is disturbed, so it outweighs all but a twentyfold change. */
    public static final double FRESH_RESTART_WEIGHT = 3;

    /** For direct proof with no size, such as a freeze during a huge prompt. It outweighs the rise of the mean prompt that comes with it. */
    public static final double STRONG_WEIGHT = 1;

    /** For a state that may be another cause's effect, such as a full batch. Any measured change outweighs it. */
    public static final double FAINT_WEIGHT = 0.1;

    /** For a direct sign of a root, such as a throttled GPU. It outweighs a faint one, and no measured change. */
    public static final double HINT_WEIGHT = 2 * FAINT_WEIGHT;

    /** An older restart outweighs the signs that it causes, and gives way to a clear change. */
    public static final double WARMING_UP_WEIGHT = 3 * FAINT_WEIGHT;

    /** Failures beside other symptoms are likely their effect, so every other cause comes first. */
    public static final double SIDE_EFFECT_WEIGHT = FAINT_WEIGHT / 2;

    /** A rise of about 40%. A smaller one is not worth naming beside the first cause. */
    public static final double SECOND_CAUSE_WEIGHT = 0.35;

    /** When the first cause weighs this much more than another, the other is not named. */
    public static final double FIRST_OVER_SECOND_FACTOR = 3;

    /** Two causes of about the same weight must not take turns. */
    public static final double TAKE_OVER_FACTOR = 1.25;

    /** Prefill is only a part of a request's work, so a rise in it weighs less. */
    public static final double PREFILL_SHARE = 0.7;

    /** A changed setting is the root of whatever chain follows it, and of the restart that brought it. */
    public static final double SETTING_WEIGHT = 4;

    /** For a cause that looks like overload on the replica itself. It must be able to take over from that. */
    public static final double SAME_SIGNS_FACTOR = 1.3;

    /** Each adapter has its own prefix cache, so more adapters also cause misses. Those do not make requests wait beside an empty batch. */
    public static final double NO_SLOT_WEIGHT = 2.5;

    private Weights() {}
}

package dev.kvetch.diagnosis.threshold;

/** When a figure is worth a remark, though it raises no incident. */
public final class RemarkLimits {
    /** Of draft tokens. Below this, speculation gains little. */
    public static final double MARGINAL_ACCEPTANCE_SHARE = 0.7;

    /** Of draft tokens. Below this, drafting can cost more than it saves. */
    public static final double POOR_ACCEPTANCE_SHARE = 0.5;

    /** A request that waited this long waited for more than the next step. */
    public static final double QUEUED_SECONDS = 0.1;

    private RemarkLimits() {}
}

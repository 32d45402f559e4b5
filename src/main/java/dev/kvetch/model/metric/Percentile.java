package dev.kvetch.model.metric;

/** An estimate, and the bounds between which the true percentile certainly lies. {@code high} may be infinite. */
public record Percentile(double value, double low, double high) {
    public boolean pastTopBucket() {
        return Double.isInfinite(high) && value <= low;
    }

    public String format(Unit unit) {
        return (pastTopBucket() ? "> " : "") + unit.format(value);
    }

    public String formatBounds(Unit unit) {
        return Double.isInfinite(high) ? "above " + unit.format(low) : unit.format(low) + " to " + unit.format(high);
    }
}

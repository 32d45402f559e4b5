package dev.kvetch.diagnosis;

/**
 * A figure now against its healthy level.
 *
 * @param noise by how much, in natural logarithms, chance alone moves their ratio (one standard deviation)
 */
record Shift(double before, double now, double noise) {
    static final Shift UNKNOWN = new Shift(Double.NaN, Double.NaN, Double.NaN);

    double ratio() {
        return now / before;
    }

    boolean known() {
        return Double.isFinite(ratio()) && Double.isFinite(noise);
    }

    /** Both large and beyond chance. */
    boolean roseBy(double factor) {
        return known() && ratio() >= factor && Math.log(ratio()) >= 3 * noise;
    }

    /** The logarithm of the rise that is left once chance has had its due. Causes are ranked by it. */
    double sureRise() {
        return known() ? Math.log(ratio()) - 2 * noise : Double.NEGATIVE_INFINITY;
    }
}

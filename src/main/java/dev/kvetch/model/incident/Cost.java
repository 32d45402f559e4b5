package dev.kvetch.model.incident;

/**
 * The requests that an incident hurt. Each count is a floor, and is 0 where the engine does not report it.
 *
 * @param late those whose first token came later than the SLO allows
 */
public record Cost(long late, long failed, long refused) {
    public static final Cost NONE = new Cost(0, 0, 0);

    public Cost plus(Cost other) {
        return new Cost(late + other.late, failed + other.failed, refused + other.refused);
    }

    public Cost max(Cost other) {
        return new Cost(Math.max(late, other.late), Math.max(failed, other.failed), Math.max(refused, other.refused));
    }
}

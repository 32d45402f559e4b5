package dev.kvetch.present.document;

import dev.kvetch.model.metric.Unit;
import java.util.List;
import java.util.Locale;

/**
 * One figure in two sweeps.
 *
 * @param noise of the difference, as a share; NaN when unknown
 * @param gap by which the lower figure might have risen before its run's next step, as a share
 */
record Difference(double from, double to, double noise, double gap) {
    Difference(double from, double to, double noise) {
        this(from, to, noise, 0);
    }

    /** Empty for a difference that can be trusted, or whose noise is not known. */
    String remark() {
        double size = Math.abs(Math.log(to / from));
        if (size <= Math.log1p(noise)) {
            return "within the noise";
        }
        return gap > 0 && size <= Math.log1p(gap) ? "within one step" : "";
    }

    boolean known() {
        return Double.isFinite(to / from);
    }

    String share() {
        return String.format(Locale.ROOT, "%+d%%", Math.round(100 * (to / from - 1)));
    }

    String margin() {
        return Double.isNaN(noise) ? "not known" : "±" + Math.round(100 * noise) + "%";
    }

    List<String> row(String name, String earlier, String later) {

        return known()
                ? List.of(name, earlier, later, share(), margin(), remark())
                : List.of(name, earlier, later, "", "", "");
    }

    List<String> row(String name, Unit unit) {
        return row(name, SweepText.figure(unit, from), SweepText.figure(unit, to));
    }

    String words(String subject, Unit unit) {
        String figures = " from " + unit.format(from) + " to " + unit.format(to);
        if (!remark().isEmpty()) {
            return subject + " went" + figures + ", which is " + remark() + ".";
        }
        return subject + (to > from ? " rose" : " fell") + figures + " (" + share() + ").";
    }
}

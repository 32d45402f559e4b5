package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.RemarkLimits;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Remark;
import java.util.ArrayList;
import java.util.List;

/** Finds what is worth knowing about a scope that has no incident. */
public final class Remarks {
    private Remarks() {}

    public static List<Remark> on(Readings now) {
        List<Remark> remarks = new ArrayList<>();
        double acceptance = now.get(Kpi.SPEC_ACCEPTANCE).figure();
        if (acceptance < RemarkLimits.MARGINAL_ACCEPTANCE_SHARE) {
            remarks.add(new Remark(
                    Kpi.SPEC_ACCEPTANCE,
                    "Draft acceptance is " + Unit.RATIO.format(acceptance)
                            + (acceptance < RemarkLimits.POOR_ACCEPTANCE_SHARE
                                    ? ": speculation may cost more than it gives."
                                    : ", which is marginal but common.")));
        }
        if (now.get(Kpi.QUEUE_TIME) instanceof Reading.Spread queue
                && queue.p99().low() >= RemarkLimits.QUEUED_SECONDS) {
            remarks.add(new Remark(
                    Kpi.QUEUE_TIME,
                    queue.p50().low() >= RemarkLimits.QUEUED_SECONDS
                            ? "Most requests queue: the fleet is undersized."
                            : "Only a few requests queue: traffic comes in bursts."));
        }
        return List.copyOf(remarks);
    }
}

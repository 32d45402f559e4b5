package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.metric.Xid;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands out about a GPU. */
record GpuState(GpuStatus gpu, long throttle, int xid, Optional<Reading.Reason> silence) {
    /** An XID may be old, so it comes after what is known to be wrong now. */
    static final Comparator<GpuState> FAULTS_FIRST = Comparator.comparingInt(GpuState::rank);

    static GpuState of(GpuStatus gpu) {
        Readings readings = gpu.readings();
        return new GpuState(
                gpu,
                (long) readings.get(Kpi.GPU_THROTTLE).figure(),
                (int) readings.get(Kpi.GPU_XID).figure(),
                readings.get(Kpi.GPU_UTIL) instanceof Reading.Missing missing
                                && missing.reason() != Reading.Reason.NOT_EXPOSED
                        ? Optional.of(missing.reason())
                        : Optional.empty());
    }

    /** Such as "Throttled: 2 · Fine: 510". */
    static String tally(List<GpuState> states) {
        return Ui.tally(states.stream().sorted(FAULTS_FIRST).map(GpuState::word));
    }

    boolean isThrottled() {
        return Throttle.serious(throttle);
    }

    Health health() {
        if (silence.isPresent()) {
            return Health.UNKNOWN;
        }
        return isThrottled() ? Health.WARNING : Health.FINE;
    }

    /** What a search looks through. */
    String words() {
        return String.join(
                " ",
                gpu.name(),
                gpu.device().model(),
                gpu.device().slice(),
                String.join(" ", gpu.replicas()),
                word(),
                xid > 0 ? "XID " + xid : "");
    }

    /** An XID stays set after recovery, so one with no event is of unknown age. */
    Stream<String> standingFaults() {
        Stream.Builder<String> faults = Stream.builder();
        if (isThrottled()) {
            faults.add("Throttled: " + Throttle.describe(throttle));
        }
        if (xid > 0) {
            faults.add(Xid.describe(xid) + ". It may be old.");
        }
        return faults.build();
    }

    private String word() {
        if (silence.isPresent()) {
            return Text.capitalised(silence.get().words());
        }
        if (isThrottled()) {
            return "Throttled";
        }
        return xid > 0 ? "XID reported" : "Fine";
    }

    private int rank() {
        if (isThrottled()) {
            return 0;
        }
        if (silence.isPresent()) {
            return 1;
        }
        return xid > 0 ? 2 : 3;
    }
}

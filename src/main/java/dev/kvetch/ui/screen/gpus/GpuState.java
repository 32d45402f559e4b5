package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.metric.Xid;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What stands out about a GPU.
 *
 * @param blamed the health of the slow-device incident that names it; fine when none does
 */
record GpuState(GpuStatus gpu, long throttle, int xid, Optional<Reading.Reason> silence, Health blamed) {
    /** NVIDIA's data-centre cards begin to lower their clocks at about this temperature. */
    static final double HOT_CELSIUS = 85;

    static final Comparator<GpuState> BY_PLACE = Comparator.comparing(GpuState::host, Text.NAME_ORDER)
            .thenComparing(state -> state.gpu.device().label(), Text.NAME_ORDER);

    static final Comparator<GpuState> FAULTS_FIRST = Comparator.comparing(GpuState::kind);

    /** Worst first. An XID or an ECC error may be old, so it comes after what is known to be wrong now. */
    private enum Kind {
        THROTTLED("Throttled"),
        SLOW("Slow device"),
        HOT("Hot"),
        SILENT(""),
        XID("XID reported"),
        ECC("ECC errors"),
        FINE("Fine"),
        IDLE("Idle");

        private final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    /** In order of host and index. */
    static List<GpuState> of(Snapshot snapshot) {
        Map<String, Health> slow = new HashMap<>();
        snapshot.openIncidents().stream()
                .filter(incident -> incident.cause() == Cause.SLOW_DEVICE
                        && Standing.of(incident).isTrouble())
                .forEach(incident -> incident.sources().stream()
                        .flatMap(source -> snapshot.replica(source).stream())
                        .filter(replica -> replica.gpus().size() == 1)
                        .forEach(replica ->
                                slow.putIfAbsent(replica.gpus().get(0), Health.of(incident.currentSeverity()))));
        return snapshot.gpus().stream()
                .map(gpu -> of(gpu, slow.getOrDefault(gpu.device().id(), Health.FINE)))
                .sorted(BY_PLACE)
                .toList();
    }

    private static GpuState of(GpuStatus gpu, Health blamed) {
        Readings readings = gpu.readings();
        return new GpuState(
                gpu,
                (long) readings.get(Kpi.GPU_THROTTLE).figure(),
                (int) readings.get(Kpi.GPU_XID).figure(),
                readings.get(Kpi.GPU_UTIL) instanceof Reading.Missing missing
                                && missing.reason() != Reading.Reason.NOT_EXPOSED
                        ? Optional.of(missing.reason())
                        : Optional.empty(),
                blamed);
    }

    /** Such as "Throttled: 2 · Fine: 510". */
    static String tally(List<GpuState> states) {
        return Ui.tally(states.stream().sorted(FAULTS_FIRST).map(GpuState::word));
    }

    String id() {
        return gpu.device().id();
    }

    String host() {
        return gpu.device().hostOr(gpu.target());
    }

    double figure(Kpi kpi) {
        return gpu.readings().get(kpi).figure();
    }

    /** What the KPI is a share of; NaN when that is unknown. */
    double whole(Kpi kpi) {
        return switch (kpi) {
            case GPU_MEMORY_USED -> figure(Kpi.GPU_MEMORY_TOTAL);
            case GPU_POWER -> gpu.powerLimit().orElse(Double.NaN);
            case GPU_TEMPERATURE -> HOT_CELSIUS;
            default -> 1;
        };
    }

    boolean isThrottled() {
        return Throttle.serious(throttle);
    }

    Health health() {
        if (blamed.abnormal()) {
            return blamed;
        }
        if (silence.isPresent()) {
            return Health.UNKNOWN;
        }
        if (isThrottled() || isHot()) {
            return Health.WARNING;
        }
        return kind() == Kind.XID || kind() == Kind.ECC ? Health.UNKNOWN : Health.FINE;
    }

    Health health(Kpi kpi) {
        if (Double.isNaN(figure(kpi))) {
            return Health.UNKNOWN;
        }
        boolean fault = switch (kpi) {
            case GPU_TEMPERATURE -> isHot();
            case GPU_THROTTLE, GPU_CLOCK -> isThrottled();
            case GPU_XID, GPU_ECC -> figure(kpi) > 0;
            default -> false;
        };
        return fault ? Health.WARNING : Health.FINE;
    }

    /** What a search looks through. */
    String words() {
        String hot = isHot() ? Kind.HOT.word : "";
        return String.join(
                " ",
                gpu.name(),
                gpu.device().model(),
                gpu.device().slice(),
                String.join(" ", gpu.replicas()),
                word(),
                hot,
                xid > 0 ? "XID " + xid : "");
    }

    /** An XID stays set after recovery, so one with no event is of unknown age. */
    Stream<String> standingFaults() {
        String heat = Unit.CELSIUS.format(figure(Kpi.GPU_TEMPERATURE));
        Stream.Builder<String> faults = Stream.builder();
        if (isThrottled()) {
            faults.add("Throttled: " + Throttle.describe(throttle)
                    + (Double.isNaN(figure(Kpi.GPU_TEMPERATURE)) ? "" : ", at " + heat));
        } else if (isHot()) {
            faults.add("Hot: " + heat + " (from " + Unit.CELSIUS.format(HOT_CELSIUS) + ")");
        }
        if (kind() == Kind.SLOW) {
            faults.add("Its replica has a slow device");
        }
        if (xid > 0) {
            faults.add(Xid.describe(xid) + ". It may be old.");
        }
        return faults.build();
    }

    String word() {
        return kind() == Kind.SILENT ? Text.capitalised(silence.orElseThrow().words()) : kind().word;
    }

    private boolean isHot() {
        return figure(Kpi.GPU_TEMPERATURE) >= HOT_CELSIUS;
    }

    private Kind kind() {
        if (isThrottled()) {
            return Kind.THROTTLED;
        }
        if (blamed.abnormal()) {
            return Kind.SLOW;
        }
        if (isHot()) {
            return Kind.HOT;
        }
        if (silence.isPresent()) {
            return Kind.SILENT;
        }
        if (xid > 0) {
            return Kind.XID;
        }
        if (figure(Kpi.GPU_ECC) > 0) {
            return Kind.ECC;
        }
        return figure(Kpi.GPU_UTIL) == 0 ? Kind.IDLE : Kind.FINE;
    }
}

package dev.kvetch.ingest.frames;

import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Device;
import dev.kvetch.model.topology.Placement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Works out which GPUs serve which replica: as the site lists them, else by pod, else by host. */
public final class GpuAssignment {

    private static final Assigned NO_EXPORTER =
            Assigned.none("add the GPU exporter's address as a target, such as host:9400");

    /**
     * @param count the GPUs that the replica pays for; 0 when that is not known
     * @param labels what its GPUs say about its size and its host
     */
    public record Assigned(
            List<GpuTracker> gpus,
            double count,
            Map<GpuTracker, Double> powerShares,
            String whyNone,
            Map<String, String> labels,
            GpuQueries.Cache queries) {
        public static Assigned none(String whyNone) {
            return new Assigned(List.of(), 0, Map.of(), whyNone, Map.of(), new GpuQueries.Cache());
        }

        /** Other GPUs, whose queries are worked out again only if they differ from these. */
        public Assigned with(List<GpuTracker> others) {
            return new Assigned(others, 0, Map.of(), whyNone, Map.of(), queries);
        }

        /** Its part of what its cards draw; NaN unless all of them say. */
        double power() {
            if (powerShares.isEmpty()) {
                return Double.NaN;
            }
            return powerShares.entrySet().stream()
                    .mapToDouble(share -> share.getKey().whyNoValues().isPresent()
                            ? Double.NaN
                            : share.getValue() * share.getKey().latest().value(Signal.GPU_POWER))
                    .sum();
        }

        public Exposure exposure() {
            return gpus.isEmpty()
                    ? Exposure.withoutGpus(new Reading.Missing(Reading.Reason.NOT_EXPOSED, whyNone))
                    : queries.of(gpus);
        }
    }

    private final Map<ReplicaTracker, Assigned> assignment = new HashMap<>();

    GpuAssignment(List<ReplicaTracker> replicas, List<GpuTracker> gpus) {
        GpuIndex index = new GpuIndex(gpus);
        Map<ReplicaTracker, List<GpuTracker>> chosen = new HashMap<>();
        for (ReplicaTracker replica : replicas) {
            boolean listed = !replica.target.hardware().gpus().isEmpty();
            chosen.put(
                    replica,
                    listed ? gpus.stream().filter(gpu -> isListed(replica, gpu)).toList() : index.ownedBy(replica));
        }
        Set<GpuTracker> claimed = chosen.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        // A router uses no GPU. It stands for those of its host only where no engine is watched.
        boolean onlyRouters = replicas.stream().allMatch(ReplicaTracker::isRouter);
        List<ReplicaTracker> byHost = replicas.stream()
                .filter(replica -> onlyRouters || !replica.isRouter())
                .filter(replica -> chosen.getOrDefault(replica, List.of()).isEmpty()
                        && replica.target.hardware().gpus().isEmpty())
                .toList();
        Map<String, Long> enginesOnHost = byHost.stream()
                .map(replica -> replica.target)
                .distinct()
                .collect(Collectors.groupingBy(target -> GpuIndex.host(target.host()), Collectors.counting()));
        Set<ReplicaTracker> ambiguous = new HashSet<>();
        // Tunnels to several machines all end on loopback, so that address says nothing of a host.
        Set<ReplicaTracker> tunnelled = byHost.stream()
                .filter(replica -> GpuIndex.isLoopback(replica.target.host()))
                .collect(Collectors.toSet());
        for (ReplicaTracker replica : byHost) {
            List<GpuTracker> local = index.on(replica.target.host()).stream()
                    .filter(gpu -> !claimed.contains(gpu))
                    .toList();
            if (local.size() > 1 && enginesOnHost.getOrDefault(GpuIndex.host(replica.target.host()), 0L) > 1) {
                ambiguous.add(replica);
            } else {
                chosen.put(replica, local);
            }
        }
        Map<GpuTracker, Long> users = chosen.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        // Every MIG instance reports the whole card's power, which those in use then share.
        Map<String, Double> sharesInUse = users.keySet().stream()
                .filter(gpu -> !gpu.device().instance().isEmpty())
                .collect(
                        Collectors.groupingBy(gpu -> gpu.device().card(), Collectors.summingDouble(GpuTracker::share)));
        ToDoubleFunction<GpuTracker> inUse = gpu -> gpu.device().instance().isEmpty()
                ? 1
                : sharesInUse.getOrDefault(gpu.device().card(), 1.0);
        chosen.forEach((replica, own) -> {
            OptionalInt declared = replica.target.hardware().gpuCount();
            double count = declared.isPresent()
                    ? declared.getAsInt() / (double) replica.target.replicas().size()
                    : own.stream()
                            .filter(gpu -> !isPartOfAnother(gpu, own))
                            .mapToDouble(gpu -> gpu.share() / users.getOrDefault(gpu, 1L))
                            .sum();
            String why;
            if (replica.isRouter() && !onlyRouters) {
                why = "a router uses no GPU";
            } else if (gpus.isEmpty()) {
                why = NO_EXPORTER.whyNone();
            } else if (ambiguous.contains(replica)) {
                why = "several engines share this host; list each engine's GPUs under \"gpus\" in the site";
            } else if (!replica.target.hardware().gpus().isEmpty()) {
                why = "no exporter reports the GPUs that the site lists for it";
            } else {
                why = "no GPU is on its host or in its pod; name its GPUs under \"gpus\" in the site";
            }
            Map<GpuTracker, Double> powerShares = own.stream()
                    .filter(gpu -> !isPartOfAnother(gpu, own))
                    .collect(Collectors.toMap(
                            Function.identity(),
                            gpu -> gpu.share() / inUse.applyAsDouble(gpu) / users.getOrDefault(gpu, 1L)));
            assignment.put(
                    replica,
                    new Assigned(
                            own,
                            count,
                            powerShares,
                            why,
                            labels(own, !tunnelled.contains(replica)),
                            new GpuQueries.Cache()));
        });
    }

    Assigned of(ReplicaTracker replica) {
        return assignment.getOrDefault(replica, NO_EXPORTER);
    }

    private static Map<String, String> labels(List<GpuTracker> own, boolean onItsHost) {
        List<Device> devices = own.stream()
                .filter(gpu -> !isPartOfAnother(gpu, own))
                .map(GpuTracker::device)
                .toList();
        Map<String, String> labels = new HashMap<>();
        if (!devices.isEmpty()
                && devices.stream().noneMatch(device -> device.model().isEmpty())) {
            labels.put(
                    Placement.SIZE,
                    devices.stream()
                            .collect(Collectors.groupingBy(
                                    device -> (device.model() + " " + device.slice()).strip(),
                                    TreeMap::new,
                                    Collectors.counting()))
                            .entrySet()
                            .stream()
                            .map(kind -> kind.getValue() + " × " + kind.getKey())
                            .collect(Collectors.joining(" + ")));
        }
        List<String> hosts = devices.stream().map(Device::host).distinct().toList();
        if (onItsHost && hosts.size() == 1 && !hosts.get(0).isEmpty() && !GpuIndex.isLoopback(hosts.get(0))) {
            labels.put(Placement.HOST, hosts.get(0));
        }
        return labels;
    }

    private static boolean isPartOfAnother(GpuTracker gpu, List<GpuTracker> others) {
        return !gpu.device().instance().isEmpty()
                && others.stream()
                        .anyMatch(
                                other -> other.device().id().equals(gpu.device().card()));
    }

    private static boolean isListed(ReplicaTracker replica, GpuTracker gpu) {
        Device device = gpu.device();
        return replica.target.hardware().gpus().stream().anyMatch(entry -> {
            int slash = entry.lastIndexOf('/');
            return entry.equalsIgnoreCase(device.id())
                    || entry.equalsIgnoreCase(device.card())
                    || (entry.substring(slash + 1).equals(device.index())
                            && (GpuIndex.isOn(gpu, slash < 0 ? replica.target.host() : entry.substring(0, slash))
                                    || entry.equals(gpu.target.name + "/" + device.index())));
        });
    }
}

package dev.kvetch.ingest.frames;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the GPUs of a pod, a host or an exporter without a look at all the others, of which a large site has thousands. */
final class GpuIndex {
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "::1");

    private final List<GpuTracker> gpus;
    private final Map<Object, List<Integer>> byOwner = new HashMap<>();
    private final Map<String, List<Integer>> byHost = new HashMap<>();

    GpuIndex(List<GpuTracker> gpus) {
        this.gpus = gpus;
        for (int i = 0; i < gpus.size(); i++) {
            GpuTracker gpu = gpus.get(i);
            add(byOwner, gpu.target, i);
            for (String pod : gpu.device().pods()) {
                add(byOwner, pod, i);
            }
            String reported = host(gpu.device().host());
            for (String name : List.of(host(gpu.target.host()), reported, firstPart(reported))) {
                add(byHost, name, i);
            }
        }
    }

    /** Those in its pod, and those that its own address reports. */
    List<GpuTracker> ownedBy(ReplicaTracker replica) {
        return find(
                byOwner,
                replica.target,
                replica.target.hardware().pod(),
                replica.target.name,
                firstPart(replica.target.host()));
    }

    List<GpuTracker> on(String engineHost) {
        return find(byHost, host(engineHost), host(firstPart(engineHost))).stream()
                .filter(gpu -> isOn(gpu, engineHost))
                .toList();
    }

    static boolean isOn(GpuTracker gpu, String engineHost) {
        String reported = gpu.device().host();
        return host(gpu.target.host()).equals(host(engineHost))
                || (!reported.isEmpty()
                        && (host(reported).equals(host(engineHost))
                                || reported.equalsIgnoreCase(firstPart(engineHost))
                                || firstPart(reported).equalsIgnoreCase(engineHost)));
    }

    static boolean isLoopback(String name) {
        return host(name).equals("localhost") || name.startsWith("127.");
    }

    static String host(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return LOOPBACK.contains(lower) ? "localhost" : lower;
    }

    private static String firstPart(String host) {
        int dot = host.indexOf('.');
        return dot < 0 ? host : host.substring(0, dot);
    }

    private static <K> void add(Map<K, List<Integer>> index, K key, int position) {
        index.computeIfAbsent(key, unused -> new ArrayList<>()).add(position);
    }

    private List<GpuTracker> find(Map<?, List<Integer>> index, Object... keys) {
        return Arrays.stream(keys)
                .map(index::get)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .distinct()
                .sorted()
                .map(gpus::get)
                .toList();
    }
}

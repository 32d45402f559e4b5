package dev.kvetch.probe;

import dev.kvetch.model.result.ProbeResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;

/** Fires a number of requests, some at once. */
final class ConcurrentRequests {
    /** Streams that all start in one instant would queue for this machine's cores, and time that. */
    private static final double STAGGER_SECONDS = 0.002;

    private ConcurrentRequests() {}

    /** In order of sending. After a Stop, those that were not yet sent are left out. */
    static List<ProbeResult> fire(int count, int atOnce, BooleanSupplier stopped, IntFunction<ProbeResult> request) {
        Map<Integer, ProbeResult> results = new ConcurrentSkipListMap<>();
        AtomicInteger next = new AtomicInteger();
        List<CompletableFuture<Void>> senders = new ArrayList<>();
        for (int sender = 0; sender < Math.min(count, atOnce); sender++) {
            Pause.seconds(sender == 0 ? 0 : STAGGER_SECONDS, stopped);
            senders.add(CompletableFuture.runAsync(
                    () -> {
                        for (int index = next.getAndIncrement();
                                index < count && (index == 0 || !stopped.getAsBoolean());
                                index = next.getAndIncrement()) {
                            results.put(index, request.apply(index));
                        }
                    },
                    ConcurrentRequests::onNewThread));
        }
        senders.forEach(CompletableFuture::join);
        return List.copyOf(results.values());
    }

    static void onNewThread(Runnable task) {
        daemon(task).start();
    }

    static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "kvetch-probe");
        thread.setDaemon(true);
        return thread;
    }
}

package dev.kvetch.ui.screen;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Recordings as the screens see them while they play. */
public final class Replays {
    private Replays() {}

    /** The fleet at the last scrape of a recording in {@code cases/} at which an incident is trouble, or else at its end. */
    public static Snapshot inTrouble(String name) throws IOException {
        return last(
                name,
                snapshot -> snapshot.incidents().stream()
                        .anyMatch(incident -> Standing.of(incident).isTrouble()));
    }

    /** The same at the last scrape before any incident. */
    public static Snapshot calm(String name) throws IOException {
        return last(name, snapshot -> snapshot.incidents().isEmpty());
    }

    private static Snapshot last(String name, Predicate<Snapshot> wanted) throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, true);
        List<Input> inputs = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("cases/" + name + ".jsonl.gz"), inputs::add);
        Snapshot found = null;
        Snapshot latest = null;
        long ticked = inputs.get(0).time();
        for (Input input : inputs) {
            if (input.time() - ticked >= 1000) {
                ticked = input.time();
                pipeline.tick(ticked);
                latest = pipeline.snapshot(ticked, new View(Scope.FLEET, Duration.ofMinutes(5)));
                found = wanted.test(latest) ? latest : found;
            }
            pipeline.accept(input);
        }
        return found == null ? latest : found;
    }

    /** Both of two replicas take 3 requests a second. "b" dies at the 100th second, and "a" then queues what it cannot take. */
    public static Script lostReplica(int seconds, int backAt) {
        Script script = new Script();
        for (int second = 0; second < seconds; second++) {
            boolean lost = second >= 100 && second < backAt;
            int slow = 3 * Math.max(0, Math.min(second, backAt) - 100);
            script.after(1).scrape("a", body(3 * second, slow, lost ? 12 : 0));
            if (lost) {
                script.fail("b");
            } else {
                script.scrape("b", body(3 * (second < 100 ? second : second - backAt), 0, 0));
            }
        }
        return script;
    }

    /** A vLLM that has served so many requests, some of them slowly. */
    public static String body(int served, int slow, int waiting) {
        String model = "model_name=\"m\"";
        int quick = served - slow;
        return Script.histogram(
                        "vllm:time_to_first_token_seconds",
                        model,
                        0.05 * quick + 4.0 * slow,
                        0.1,
                        quick,
                        2.5,
                        quick,
                        5,
                        served,
                        served)
                + Script.histogram("vllm:request_queue_time_seconds", model, 0.001 * served, 0.3, served, served)
                + Script.histogram("vllm:request_prefill_time_seconds", model, 0.04 * served, 0.3, served, served)
                + "vllm:num_requests_running{" + model + "} 8\n"
                + "vllm:num_requests_waiting{" + model + "} " + waiting + "\n"
                + "vllm:generation_tokens_total{" + model + "} " + 100 * served + "\n"
                + "vllm:request_success_total{" + model + ",finished_reason=\"stop\"} " + served;
    }
}

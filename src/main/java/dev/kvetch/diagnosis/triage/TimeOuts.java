package dev.kvetch.diagnosis.triage;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.text.Text;

/** From outside, a long queue and a hung engine look alike. The engine's own metrics tell them apart. */
public final class TimeOuts {
    private TimeOuts() {}

    /** Where the engine is at work behind a queue, each time-out says so instead of guessing. */
    public static ProbeRun.Side explained(ProbeRun.Side side, Readings engine) {
        long waiting = Math.round(engine.get(Kpi.WAITING).figure());
        if (waiting == 0 || !(engine.get(Kpi.OUTPUT_TOKENS).figure() > 0)) {
            return side;
        }
        String queue =
                ". The engine is generating tokens, and has " + Text.count(waiting, "request") + " in its queue.";
        return new ProbeRun.Side(
                side.role(),
                side.target(),
                side.address(),
                side.spec(),
                side.results().stream()
                        .map(result -> result.error()
                                .filter(error -> error.kind() == RequestFailure.Kind.TIMED_OUT && hasConnected(result))
                                .map(error -> result.failing(
                                        new RequestFailure(error.kind(), error.summary(), error.summary() + queue)))
                                .orElse(result))
                        .toList());
    }

    /** A queue does not explain a connection that was never made. */
    private static boolean hasConnected(ProbeResult result) {
        return result.stages().stream()
                .anyMatch(stage -> stage.id().equals("send") && Double.isFinite(stage.seconds()));
    }
}

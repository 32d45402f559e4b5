package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.present.document.ProbeText;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One request of a run, as far as it has got.
 *
 * @param index its place among the requests of its side
 * @param start seconds after the run's first request
 */
record Lane(ProbeRun.Role role, int index, double start, ProbeResult result, boolean ended) {
    /** The sides stay together, in the run's order. */
    static List<Lane> of(ProbeRun run) {
        long first = run.results().stream().mapToLong(ProbeResult::sent).min().orElse(0);
        return run.sides().stream()
                .flatMap(side -> IntStream.range(0, side.results().size()).mapToObj(i -> {
                    ProbeResult result = side.results().get(i);
                    return new Lane(side.role(), i, (result.sent() - first) / 1000.0, result, true);
                }))
                .toList();
    }

    String name() {
        return (role.label() + " " + (index + 1)).strip();
    }

    String title() {
        return (role == ProbeRun.Role.SINGLE ? "Request " : "") + name();
    }

    /** Without a first token, it is as long as the request has lasted. */
    double waited() {
        return result.ttft().orElse(result.e2e());
    }

    boolean isWaiting() {
        return !ended && result.chunks().isEmpty();
    }

    boolean failed() {
        return ended && !result.ok() && !result.stopped();
    }

    String outcome() {
        if (failed()) {
            return "failed";
        }
        if (result.stopped()) {
            return "stopped";
        }
        return isWaiting() ? "waiting" : ProbeText.time(result.ttft());
    }
}

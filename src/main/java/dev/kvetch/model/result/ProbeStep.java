package dev.kvetch.model.result;

/** Something that has just happened to one request of a run. The requests are numbered from 0, in order of sending. */
public sealed interface ProbeStep {
    int request();

    /** @param time epoch milliseconds, by the clock of the machine that sends */
    record Sent(int request, ProbeRun.Role role, long time) implements ProbeStep {}

    record Output(int request, Chunk chunk) implements ProbeStep {}

    record Ended(int request, ProbeResult result) implements ProbeStep {}
}

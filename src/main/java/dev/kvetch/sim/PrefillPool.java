package dev.kvetch.sim;

import java.util.List;

/**
 * The proxy before each decode replica. It sends a request to a prefill replica with a limit of one token, and then
 * whole to the decode replica, which fetches the KV blocks.
 */
final class PrefillPool {
    private final List<Replica> members;
    private int turn;

    PrefillPool(List<Replica> members) {
        this.members = List.copyOf(members);
    }

    /** While no prefill replica serves, the decode replica does both. */
    void send(Job request, Replica decoder, double time) {
        List<Replica> serving = members.stream().filter(Replica::ready).toList();
        if (serving.isEmpty()) {
            decoder.receive(request, time);
        } else {
            turn = (turn + 1) % serving.size();
            serving.get(turn).receive(request.promptOnly(new HandOver(request, decoder)), time);
        }
    }

    private record HandOver(Job request, Replica decoder) implements Client {
        @Override
        public void token(Job prompt, double time) {
            // The prefill replica's one token is thrown away.
        }

        @Override
        public void ended(Job prompt, double time) {
            if (prompt.failed()) {
                request.end(prompt.finishReason, time);
            } else {
                request.lease = prompt.lease;
                decoder.receive(request, time);
            }
        }
    }
}

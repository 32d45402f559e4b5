package dev.kvetch.capacity.sweep;

import static java.util.Objects.requireNonNullElseGet;

import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.probe.LoadStep;
import dev.kvetch.probe.Payload;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Makes one step's requests, one after another. A session whose answer has come goes before a new one, so the load counts
 * requests whether or not they are turns of a session. Thread-safe.
 */
final class WorkloadRequests {
    private final Scripts scripts;
    private final ProbeSpec base;
    private final BodyFields body;
    private final Set<String> served;
    private final Queue<Session> answered = new ConcurrentLinkedQueue<>();
    private int sessions;

    /** @param history its turns so far, with the server's own answers, as a chat client sends them back */
    private record Session(int number, Script script, int turn, List<Message> history, double historyTokens) {}

    /**
     * @param base gives the API, the model and the time-out
     * @param served the models that a line of a file may name
     */
    WorkloadRequests(Scripts scripts, ProbeSpec base, BodyFields body, Set<String> served) {
        this.scripts = scripts;
        this.base = base;
        this.body = body;
        this.served = served;
    }

    synchronized LoadStep.PlannedRequest next() {
        Session session =
                requireNonNullElseGet(answered.poll(), () -> new Session(++sessions, scripts.next(), 0, List.of(), 0));
        Script script = session.script();
        Script.Turn turn = script.turns().get(session.turn());
        BodyFields fields = body.with(script.fields());
        List<Message> messages = Stream.concat(session.history().stream(), turn.messages().stream())
                .toList();
        Payload payload = new Payload(messages, fields.json(), fields.ignoresEos());
        double promptTokens = session.historyTokens() + turn.promptTokens();
        double outputTokens = payload.toTheCap() ? turn.maxTokens() : Double.NaN;
        double known = session.turn() == 0
                ? script.sharedCharacters()
                : Message.joined(session.history()).length();
        return new LoadStep.PlannedRequest(
                base.withModel(base.api(), served.contains(script.model()) ? script.model() : base.model())
                        .withMaxTokens(turn.maxTokens()),
                payload,
                new SweepRequest.Asked(
                        script.source(), session.number(), session.turn() + 1, promptTokens, outputTokens),
                (known + fields.toolCharacters()) / (payload.text().length() + fields.toolCharacters()),
                answer -> {
                    if (session.turn() + 1 < script.turns().size()) {
                        answered.add(new Session(
                                session.number(),
                                script,
                                session.turn() + 1,
                                Stream.concat(messages.stream(), Stream.of(new Message("assistant", answer, "")))
                                        .toList(),
                                // Reasoning is not sent back, so only what was answered counts.
                                promptTokens + Math.min(outputTokens, answer.length())));
                    }
                });
    }
}

package dev.kvetch.service.paging;

import dev.kvetch.config.site.Receiver;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One receiver's outbox. It decides which alerts the receiver gets, and keeps them until they are delivered. Thread-safe. */
final class MessageQueue {
    static final int MOST_WAITING = 1000;

    private final String receiver;
    private final String kind;
    private final Deque<Outbox.Message> waiting;
    private final Map<String, Outbox.Message> open;
    private long notBefore;
    private long overflowed;

    MessageQueue(Outbox saved) {
        receiver = saved.receiver();
        kind = saved.kind();
        waiting = new ArrayDeque<>(saved.waiting());
        open = new LinkedHashMap<>(saved.open());
        notBefore = saved.notBefore();
    }

    synchronized Outbox saved() {
        return new Outbox(receiver, kind, List.copyOf(waiting), new LinkedHashMap<>(open), notBefore);
    }

    /** Whoever was told of an incident hears the rest of it, whatever becomes of its severity and its models. */
    synchronized void offer(Alert alert, Protocol protocol, Protocol.Context context) {
        Optional<Outbox.Message> last =
                Optional.ofNullable(open.get(alert.incident().key()));
        if (context.receiver().kind() == Receiver.Kind.NEWS_WEBHOOK) {
            if (alert.isNews()) {
                add(new Outbox.Message(idOf(alert), alert, Map.of(), Optional.empty()));
            }
        } else if (!alert.kind().pages()) {
            followUp(alert);
        } else if (last.isPresent() || context.receiver().takes(alert.incident().severity(), alert.models())) {
            Alert told = last.isPresent() ? alert : alert.as(Alert.Kind.OPENED);
            Map<String, String> identity = protocol.identity(told, last, context);
            Outbox.Message message = new Outbox.Message(
                    idOf(told),
                    told,
                    identity,
                    last.map(Outbox.Message::identity).filter(old -> !old.equals(identity)));
            open.put(alert.incident().key(), message);
            add(message);
        }
    }

    /** An acknowledgement or an end. It needs no receiver, so one that this run lacks gets it from the next that has it. */
    synchronized void followUp(Alert alert) {
        Outbox.Message last = open.get(alert.incident().key());
        if (last != null && !alert.kind().pages()) {
            Outbox.Message message = new Outbox.Message(idOf(alert), alert, last.identity(), Optional.empty());
            open.put(alert.incident().key(), message);
            open.values().removeIf(one -> one.alert().kind() == Alert.Kind.RESOLVED);
            add(message);
        }
    }

    synchronized boolean knows(Incident incident) {
        return open.containsKey(incident.key());
    }

    synchronized Optional<Outbox.Message> first() {
        return Optional.ofNullable(waiting.peekFirst());
    }

    synchronized void remove(Outbox.Message done) {
        waiting.remove(done);
    }

    synchronized long notBefore() {
        return notBefore;
    }

    synchronized void pauseUntil(long time) {
        notBefore = time;
    }

    synchronized long overflowed() {
        return overflowed;
    }

    /** When it is full, an incident that has come and gone makes room before one that somebody could still mend. */
    private void add(Outbox.Message message) {
        waiting.add(message);
        if (waiting.size() > MOST_WAITING) {
            waiting.remove(waiting.stream()
                    .filter(old -> old.alert().kind() != Alert.Kind.RESOLVED
                            && !knows(old.alert().incident()))
                    .findFirst()
                    .orElse(waiting.getFirst()));
            overflowed++;
        }
    }

    private static String idOf(Alert alert) {
        return alert.incident().key() + "." + Long.toString(alert.time(), Character.MAX_RADIX) + "."
                + alert.kind().id();
    }
}

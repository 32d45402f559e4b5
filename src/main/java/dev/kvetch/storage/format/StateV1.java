package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.incident.SavedState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The file of open incidents, silences and undelivered pages, which docs/service.md describes. It holds no URL and no key. */
public record StateV1(
        @JsonProperty("version") int version,
        @JsonProperty("site") String site,
        @JsonProperty("origins") Set<String> origins,
        @JsonProperty("time") long time,
        @JsonProperty("open") List<IncidentV1> open,
        @JsonProperty("raised") Map<String, RaisedV1> raised,
        @JsonProperty("alerts") AlertStateV1 alerts,
        @JsonProperty("outboxes") List<OutboxV1> outboxes)
        implements StoredRecord {
    public static final int VERSION = 1;

    record RaisedV1(
            @JsonProperty("cause") String cause,
            @JsonProperty("severity") String severity,
            @JsonProperty("crashes") long crashes,

            @JsonProperty("spread_at") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            long spreadAt,

            @JsonProperty("acknowledged") boolean acknowledged,

            @JsonProperty("silenced") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean silenced) {
        static RaisedV1 from(SavedAlerts.Raised raised, IdMapper ids) {
            return new RaisedV1(
                    ids.id(IdTable.CAUSE, raised.cause()),
                    ids.id(IdTable.SEVERITY, raised.severity()),
                    raised.crashes(),
                    raised.spreadAt(),
                    raised.acknowledged(),
                    raised.silenced());
        }

        SavedAlerts.Raised toModel(IdMapper ids) {
            return new SavedAlerts.Raised(
                    ids.find(IdTable.CAUSE, cause).orElse(Cause.UNEXPLAINED),
                    ids.get(IdTable.SEVERITY, severity),
                    crashes,
                    spreadAt,
                    acknowledged,
                    silenced);
        }
    }

    record OutboxV1(
            @JsonProperty("receiver") String receiver,
            @JsonProperty("kind") String kind,
            @JsonProperty("waiting") List<MessageV1> waiting,
            @JsonProperty("open") List<MessageV1> open,
            @JsonProperty("not_before") long notBefore) {
        static OutboxV1 from(Outbox outbox, Wording wording, IdMapper ids) {
            return new OutboxV1(
                    outbox.receiver(),
                    outbox.kind(),
                    each(outbox.waiting(), message -> MessageV1.from(message, wording, ids)),
                    each(List.copyOf(outbox.open().values()), message -> MessageV1.from(message, wording, ids)),
                    outbox.notBefore());
        }

        Outbox toModel(IdMapper ids) {
            Map<String, Outbox.Message> told = new LinkedHashMap<>();
            each(open, message -> message.toModel(ids))
                    .forEach(message -> told.put(message.alert().incident().key(), message));
            return new Outbox(receiver, kind, each(waiting, message -> message.toModel(ids)), told, notBefore);
        }
    }

    record UnmendedV1(@JsonProperty("merged_into") Optional<String> mergedInto) {}

    record MessageV1(
            @JsonProperty("id") String id,
            @JsonProperty("event") String event,
            @JsonProperty("time") long time,
            @JsonProperty("incident") IncidentV1 incident,
            @JsonProperty("models") List<String> models,
            @JsonProperty("identity") Map<String, String> identity,
            @JsonProperty("replaced") Optional<Map<String, String>> replaced,

            @JsonProperty("unmended") @JsonInclude(JsonInclude.Include.NON_ABSENT)
            Optional<UnmendedV1> unmended) {
        static MessageV1 from(Outbox.Message message, Wording wording, IdMapper ids) {
            Alert alert = message.alert();
            return new MessageV1(
                    message.id(),
                    ids.id(IdTable.ALERT, alert.kind()),
                    alert.time(),
                    IncidentV1.from(alert.incident(), wording, ids),
                    alert.models(),
                    new TreeMap<>(message.identity()),
                    message.replaced().map(TreeMap::new),
                    alert.unmended().map(why -> new UnmendedV1(why.mergedInto())));
        }

        Outbox.Message toModel(IdMapper ids) {
            return new Outbox.Message(
                    id,
                    new Alert(
                            ids.get(IdTable.ALERT, event),
                            time,
                            incident.toModel(ids),
                            models,
                            unmended.map(why -> new Alert.Unmended(why.mergedInto()))),
                    identity,
                    replaced);
        }
    }

    public static StateV1 from(SavedState state, Wording wording) {
        IdMapper ids = new IdMapper();
        SavedAlerts saved = state.alerts();
        Map<String, RaisedV1> raised = new TreeMap<>();
        saved.raised().forEach((key, last) -> raised.put(key, RaisedV1.from(last, ids)));
        return new StateV1(
                VERSION,
                state.site(),
                new TreeSet<>(state.origins()),
                saved.time(),
                each(saved.open(), incident -> IncidentV1.from(incident, wording, ids)),
                raised,
                AlertStateV1.from(saved.state(), ids),
                each(state.outboxes(), outbox -> OutboxV1.from(outbox, wording, ids)));
    }

    public SavedState toModel() {
        IdMapper ids = new IdMapper();
        Map<String, SavedAlerts.Raised> last = new HashMap<>();
        raised.forEach((key, stored) -> last.put(key, stored.toModel(ids)));
        return new SavedState(
                site,
                origins,
                new SavedAlerts(time, each(open, incident -> incident.toModel(ids)), last, alerts.toModel(ids)),
                each(outboxes, outbox -> outbox.toModel(ids)));
    }
}

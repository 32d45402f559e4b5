package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ReceiverStatus;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What operators and scripts ask of a service, and its answers. docs/service.md lists the paths. Times are epoch milliseconds. */
public final class ActionsV1 {
    private ActionsV1() {}

    /** @param mayAct whether the caller may acknowledge, silence and write notes; {@code maySendLoad} is for probes and sweeps */
    public record About(
            @JsonProperty("api") int api,
            @JsonProperty("version") String version,
            @JsonProperty("now") long now,
            @JsonProperty("may_act") boolean mayAct,
            @JsonProperty("may_send_load") boolean maySendLoad,
            @JsonProperty("site") ServedSiteV1 site) {}

    public record Refusal(@JsonProperty("error") String error) {}

    /** For an acknowledgement, a note on an incident, or the end of a silence. */
    public record Signed(
            @JsonProperty("by") String by,
            @JsonProperty("text") String text) {}

    /** @param kind change, note, accepted or probe; a change when it is empty */
    public record Note(
            @JsonProperty("by") String by,
            @JsonProperty("text") String text,
            @JsonProperty("replica") String replica,
            @JsonProperty("kind") String kind,
            @JsonProperty("at") OptionalLong at) {}

    /** It needs an incident, replicas, models or {@code all}. Without {@code from} it begins at once. */
    public record NewSilence(
            @JsonProperty("by") String by,
            @JsonProperty("reason") String reason,
            @JsonProperty("seconds") double seconds,
            @JsonProperty("from") OptionalLong from,
            @JsonProperty("incident") Optional<String> incident,
            @JsonProperty("replicas") Set<String> replicas,
            @JsonProperty("models") Set<String> models,
            @JsonProperty("all") boolean all) {}

    public record ListedSilence(
            @JsonProperty("id") String id,
            @JsonProperty("by") String by,
            @JsonProperty("reason") String reason,
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("incident") Optional<String> incident,
            @JsonProperty("cause") Optional<String> cause,
            @JsonProperty("replicas") Set<String> replicas,
            @JsonProperty("models") Set<String> models) {
        public static ListedSilence from(Silence silence) {
            return new ListedSilence(
                    silence.id(),
                    silence.by(),
                    silence.reason(),
                    silence.span().from(),
                    silence.span().to(),
                    silence.incident(),
                    silence.cause().map(Cause::id),
                    new TreeSet<>(silence.sources()),
                    new TreeSet<>(silence.models()));
        }

        public Silence toModel() {
            return new Silence(
                    by,
                    reason,
                    new Span(from, to),
                    incident,
                    Stream.of(Cause.values())
                            .filter(known -> cause.equals(Optional.of(known.id())))
                            .findFirst(),
                    replicas,
                    models);
        }
    }

    public record Silences(@JsonProperty("silences") List<ListedSilence> silences) {}

    public record ListedReceiver(
            @JsonProperty("name") String name,
            @JsonProperty("kind") String kind,
            @JsonProperty("takes") String takes,
            @JsonProperty("waiting") int waiting,
            @JsonProperty("delivered") long delivered,
            @JsonProperty("failed_tries") long failedTries,
            @JsonProperty("dropped") long dropped,
            @JsonProperty("oldest_waiting") OptionalLong oldestWaiting,
            @JsonProperty("last_delivered") OptionalLong lastDelivered,
            @JsonProperty("failure") Optional<String> failure) {
        public static ListedReceiver from(ReceiverStatus status) {
            return new ListedReceiver(
                    status.name(),
                    status.kind(),
                    status.takes(),
                    status.waiting(),
                    status.delivered(),
                    status.failedTries(),
                    status.dropped(),
                    status.oldestWaiting(),
                    status.lastDelivered(),
                    status.failure());
        }

        public ReceiverStatus toModel() {
            return new ReceiverStatus(
                    name, kind, takes, waiting, delivered, failedTries, dropped, oldestWaiting, lastDelivered, failure);
        }
    }

    public record ReceiverList(@JsonProperty("receivers") List<ListedReceiver> receivers) {}

    /** @param receiver absent for all */
    public record TestPage(
            @JsonProperty("by") String by,
            @JsonProperty("receiver") Optional<String> receiver) {}

    public record TestedReceiver(
            @JsonProperty("name") String name,
            @JsonProperty("failure") Optional<String> failure) {}

    public record TestedReceivers(@JsonProperty("receivers") List<TestedReceiver> receivers) {}
}

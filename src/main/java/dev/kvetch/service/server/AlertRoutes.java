package dev.kvetch.service.server;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.json.DiagnosisJson;
import dev.kvetch.present.json.IncidentJson;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Incidents;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.paging.Receivers;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Incidents, and all that operators do about them: acknowledgements, notes, silences and test pages. */
record AlertRoutes(Feed feed, Receivers receivers) {
    private static final int LONGEST_NAME = 60;
    private static final int LONGEST_TEXT = 500;
    private static final int MOST_NAMES = 100;
    private static final Duration OLDEST_NOTE = Duration.ofDays(366);
    private static final Duration CLOCK_AHEAD = Duration.ofHours(1);
    private static final Set<Event.Kind> POSTED =
            EnumSet.of(Event.Kind.CHANGE, Event.Kind.NOTE, Event.Kind.ACCEPTED, Event.Kind.PROBE);
    /** A console's clock can be a little off the service's. */
    private static final long SLACK_MILLIS = 5000;

    List<Route> routes() {
        return List.of(
                Route.get(
                        "incidents",
                        Right.READ,
                        call -> present()
                                .thenApply(now -> Route.Reply.publicJson(
                                        DiagnosisJson.of(now.incidents(), now, now.warnings())))),
                Route.get("incidents/*", Right.READ, call -> incident(call.id())),
                Route.post("incidents/*/acknowledge", Right.ACT, call -> respond(call, Response.Kind.ACKNOWLEDGED)),
                Route.post("incidents/*/hand-back", Right.ACT, call -> respond(call, Response.Kind.HANDED_BACK)),
                Route.post("incidents/*/notes", Right.ACT, call -> respond(call, Response.Kind.NOTE)),
                Route.post("notes", Right.ACT, call -> note(call.read(ActionsV1.Note.class))),
                Route.get(
                        "silences",
                        Right.READ,
                        call -> present()
                                .thenApply(now -> Route.Reply.json(new ActionsV1.Silences(now.alerts().all().stream()
                                        .map(ActionsV1.ListedSilence::from)
                                        .toList())))),
                Route.post("silences", Right.ACT, call -> silence(call.read(ActionsV1.NewSilence.class))),
                Route.post(
                        "silences/*/end",
                        Right.ACT,
                        call -> feed.send(new Command.EndSilence(
                                        call.id(),
                                        name(call.read(ActionsV1.Signed.class).by())))
                                .thenApply(done -> Route.Reply.nothing())),
                Route.get(
                        "receivers",
                        Right.READ,
                        call -> receivers
                                .status()
                                .thenApply(all -> Route.Reply.json(new ActionsV1.ReceiverList(all.stream()
                                        .map(ActionsV1.ListedReceiver::from)
                                        .toList())))),
                Route.post("receivers/test", Right.ACT, call -> test(call.read(ActionsV1.TestPage.class))));
    }

    /** There is none while a Prometheus's past is being read. */
    private CompletableFuture<Snapshot> present() {
        return feed.snapshot().orTimeout(8, TimeUnit.SECONDS);
    }

    private CompletableFuture<Route.Reply> incident(String id) {
        return present().thenApply(now -> Route.Reply.publicJson(IncidentJson.of(found(id, now))));
    }

    private CompletableFuture<Route.Reply> respond(Route.Call call, Response.Kind kind) {
        ActionsV1.Signed given = call.read(ActionsV1.Signed.class);
        Command command =
                new Command.Respond(call.id(), kind, name(given.by()), text(given.text(), kind == Response.Kind.NOTE));
        return present()
                .thenApply(now -> found(call.id(), now))
                .thenCompose(known -> feed.send(command))
                .thenCompose(done -> incident(call.id()));
    }

    private CompletableFuture<Route.Reply> note(ActionsV1.Note given) {
        Event.Kind kind = given.kind().isEmpty()
                ? Event.Kind.CHANGE
                : new IdMapper()
                        .find(IdTable.EVENT, given.kind())
                        .filter(POSTED::contains)
                        .orElseThrow(() -> new Refusal(400, "a note's kind is change or note"));
        long asked = given.at().orElse(feed.now());
        if (asked < feed.now() - OLDEST_NOTE.toMillis() || asked > feed.now() + CLOCK_AHEAD.toMillis()) {
            throw new Refusal(400, "\"at\" is a time of the last year, in epoch milliseconds");
        }
        long at = Math.min(asked, feed.now());
        Event event = new Event(at, given.replica(), kind, text(given.text(), true), name(given.by()));
        return present()
                .thenCompose(now -> {
                    if (!given.replica().isEmpty()) {
                        check(Set.of(given.replica()), "replica", sources(now));
                    }
                    return feed.send(new Command.Mark(event));
                })
                .thenApply(done -> Route.Reply.nothing());
    }

    private CompletableFuture<Route.Reply> silence(ActionsV1.NewSilence given) {
        boolean named = !given.replicas().isEmpty() || !given.models().isEmpty();
        if (Stream.of(given.incident().isPresent(), named, given.all())
                        .filter(Boolean::booleanValue)
                        .count()
                != 1) {
            throw new Refusal(400, "a silence is for one incident, or for replicas and models, or for all");
        }
        if (!(given.seconds() >= 1 && given.seconds() <= Silence.LONGEST.toSeconds())) {
            throw new Refusal(400, "a silence lasts from 1 s to " + Silence.LONGEST.toDays() + " days");
        }
        long now = feed.now();
        long from = given.from().orElse(now) < now + SLACK_MILLIS
                ? now
                : given.from().getAsLong();
        if (from > now + Silence.LONGEST.toMillis()) {
            throw new Refusal(400, "a silence begins within " + Silence.LONGEST.toDays() + " days");
        }
        Span span = new Span(from, from + Math.round(given.seconds() * 1000));
        String by = name(given.by());
        String reason = text(given.reason(), false);
        return present().thenCompose(snapshot -> {
            check(given.replicas(), "replica", sources(snapshot));
            check(
                    given.models(),
                    "model",
                    Stream.concat(
                            snapshot.replicas().stream().map(ReplicaStatus::model),
                            snapshot.alerts().models().values().stream()));
            Silence silence = given.incident()
                    .map(id -> Silence.of(found(id, snapshot), by, reason, span))
                    .orElseGet(() -> Silence.planned(
                            Set.copyOf(given.replicas()), Set.copyOf(given.models()), by, reason, span));
            return feed.send(new Command.AddSilence(silence))
                    .thenApply(done -> Route.Reply.json(ActionsV1.ListedSilence.from(silence)));
        });
    }

    private CompletableFuture<Route.Reply> test(ActionsV1.TestPage given) {
        return receivers
                .test(given.receiver(), name(given.by()))
                .thenApply(all -> Route.Reply.json(new ActionsV1.TestedReceivers(all.stream()
                        .map(one -> new ActionsV1.TestedReceiver(one.name(), one.failure()))
                        .toList())));
    }

    private static Incident found(String id, Snapshot now) {
        try {
            return Incidents.named(id, now.incidents());
        } catch (ConfigException unknown) {
            throw new Refusal(404, String.valueOf(unknown.getMessage()));
        }
    }

    private static Stream<String> sources(Snapshot now) {
        return Stream.concat(
                now.replicas().stream().map(ReplicaStatus::name),
                now.targets().stream().map(TargetStatus::name));
    }

    /** A silence for a name that is mistyped would let the pages through. */
    private static void check(Set<String> given, String what, Stream<String> known) {
        Set<String> valid = known.filter(name -> !name.isEmpty()).collect(Collectors.toCollection(TreeSet::new));
        if (given.size() > MOST_NAMES) {
            throw new Refusal(400, "a silence names " + MOST_NAMES + " " + what + "s at most");
        }
        given.stream().filter(name -> !valid.contains(name)).findFirst().ifPresent(unknown -> {
            throw new Refusal(
                    404,
                    "the service watches no " + what + " \"" + Text.line(unknown, 80) + "\"; it has "
                            + IncidentWording.names(List.copyOf(valid)));
        });
    }

    private static String name(String given) {
        String name = Text.line(given, LONGEST_NAME);
        if (name.isEmpty()) {
            throw new Refusal(400, "say who this is from, in \"by\"");
        }
        return name;
    }

    private static String text(String given, boolean needed) {
        if (given.length() > LONGEST_TEXT) {
            throw new Refusal(400, "a note or a reason has " + LONGEST_TEXT + " characters at most");
        }
        String text = Text.line(given, LONGEST_TEXT);
        if (needed && text.isEmpty()) {
            throw new Refusal(400, "the note is empty");
        }
        return text;
    }
}

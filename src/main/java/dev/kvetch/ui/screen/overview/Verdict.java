package dev.kvetch.ui.screen.overview;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the Overview says about the scope in view. Unknown is never called healthy.
 *
 * @param others how many more incidents in the scope are trouble now
 */
record Verdict(
        Health health,
        String headline,
        String detail,
        Optional<Incident> incident,
        int others,
        List<Notes.Section> notes) {
    private static final String RECOVERY = "Its symptoms have stopped. It stays open for a while, in case they return.";
    private static final long FOLLOWS_MILLIS = 120_000;

    /** For a drill. */
    static Verdict hidden(Snapshot snapshot, Focus focus) {
        return unknown(
                "The verdict is hidden",
                "This is a drill. Find the cause from the gauges, the charts and the other screens.",
                List.of(
                        new Notes.Section(
                                "Ask yourself",
                                Stream.of(
                                                "What hurts: the wait, the pace, or the outcome?",
                                                "Is it one replica, or all?",
                                                "What moved first? Did demand change, or is the same work done more slowly?",
                                                "Does a probe through the gateway see what the engines see?")
                                        .map(Notes.Line::of)
                                        .toList()),
                        ScopeNotes.limits(snapshot.sloInView(), focus.now())));
    }

    static Verdict of(Snapshot snapshot, Focus focus, Site site, boolean past, Times times) {
        if (!past) {
            return of(snapshot, focus, site, times);
        }
        String then = times.date(snapshot.time());
        if (snapshot.openIncidents().isEmpty()
                && focus.members().stream().allMatch(ReplicaStatus::isStale)
                && snapshot.gpus().isEmpty()) {
            return unknown("Nothing was recorded at this time", "Kvetch was not watching at " + then + ".", List.of());
        }
        Verdict verdict = of(snapshot, focus, site, times);
        return new Verdict(
                verdict.health,
                verdict.headline,
                "At " + then + " · " + verdict.detail,
                verdict.incident,
                verdict.others,
                verdict.notes);
    }

    private static Verdict of(Snapshot snapshot, Focus focus, Site site, Times times) {
        Predicate<String> inScope = source -> focus.scope().equals(Scope.FLEET)
                || focus.members().stream()
                        .anyMatch(member ->
                                member.name().equals(source) || member.target().equals(source));
        List<Incident> open = snapshot.openIncidents().stream()
                .filter(incident -> incident.affected().stream().anyMatch(inScope))
                .sorted(Comparator.comparing(incident -> !Standing.of(incident).isTrouble()))
                .toList();
        if (open.isEmpty()) {
            return quiet(snapshot, focus, inScope, ScopeNotes.notices(snapshot, inScope, List.of()), times);
        }
        Incident incident = lostPrometheus(snapshot, focus, site, open).orElseGet(() -> foremost(open));
        List<ReplicaStatus> others = snapshot.replicas().stream()
                .filter(replica -> !replica.isProxy()
                        && !Census.isRouter(replica)
                        && !incident.sources().contains(replica.name()))
                .toList();
        long fine = others.stream()
                .filter(replica ->
                        replica.health() == Health.FINE && !incident.affected().contains(replica.name()))
                .count();
        // Replicas look fine behind a router that holds their queue.
        String peers = snapshot.rootOf(incident).filter(Census::isRouter).isPresent()
                        || fine == 0
                        || incident.isRollout()
                        || snapshot.replicas().stream().anyMatch(ReplicaStatus::isOnlySummarised)
                ? ""
                : finePeers(fine, others.size());
        Standing standing = Standing.of(incident);
        String since = standing == Standing.RECOVERING ? " · began at " : " · since ";
        String story =
                standing == Standing.RECOVERING ? RECOVERY : IncidentWording.story(incident.explanation()) + peers;
        return new Verdict(
                standing.health(),
                IncidentWording.headline(incident),
                standing.word() + since + times.clock(incident.opened()) + " · " + handling(incident, snapshot, times)
                        + story,
                Optional.of(incident),
                (int) open.stream()
                        .filter(other -> other.id() != incident.id()
                                && Standing.of(other).isTrouble())
                        .count(),
                Stream.of(
                                Notes.of(incident, snapshot, times),
                                // The banner has room for two lines of the story only, and there is no other evidence.
                                List.of(new Notes.Section(
                                        "What is seen",
                                        (incident.explanation().chain().isEmpty() || incident.hasChainOfPeer())
                                                        && !incident.isRollout()
                                                ? List.of(Notes.Line.of(IncidentWording.story(incident.explanation())))
                                                : List.of())),
                                List.of(ScopeNotes.notices(snapshot, inScope, incident.sources())))
                        .flatMap(List::stream)
                        .toList());
    }

    /** Who has it, so that a colleague does not start on it too. */
    private static String handling(Incident incident, Snapshot snapshot, Times times) {
        return IncidentWording.handling(incident, snapshot.alerts(), times).stream()
                .map(part -> part + " · ")
                .collect(Collectors.joining());
    }

    /** The loss of a Prometheus through which all replicas in view are read. Every other verdict is then an old one. */
    private static Optional<Incident> lostPrometheus(Snapshot snapshot, Focus focus, Site site, List<Incident> open) {
        return open.stream()
                .filter(incident -> focus.members().stream()
                        .noneMatch(member -> member.problem().isEmpty() && !member.isStale()))
                .filter(incident -> incident.cause() == Cause.UNREACHABLE
                        && snapshot.targets().stream()
                                .map(TargetStatus::name)
                                .filter(incident.sources()::contains)
                                .flatMap(name -> site.target(name).stream())
                                .anyMatch(Target::isPrometheus))
                .findFirst();
    }

    /**
     * The worst, and of equals the oldest. A lost replica explains the trouble that soon follows, but one that has long been
     * down must not hide what hurts users now.
     */
    private static Incident foremost(List<Incident> worstFirst) {
        Incident first = worstFirst.get(0);
        return worstFirst.stream()
                .filter(other -> Standing.of(other) == Standing.of(first) && other.cause() != Cause.UNREACHABLE)
                .findFirst()
                .filter(harm -> harm.opened() - first.opened() > FOLLOWS_MILLIS)
                .orElse(first);
    }

    private static Verdict quiet(
            Snapshot snapshot, Focus focus, Predicate<String> inScope, Notes.Section notices, Times times) {
        Census census = Census.of(focus.members());
        boolean onlyRouters = census.replicas().isEmpty() && !census.routers().isEmpty();
        List<ReplicaStatus> counted = onlyRouters ? census.routers() : census.replicas();
        List<ReplicaStatus> members = focus.members().size() == 1 ? focus.members() : counted;
        String kind = onlyRouters ? "routers" : "replicas";
        long fine = members.stream()
                .filter(member -> member.health() == Health.FINE)
                .count();
        Readings now = focus.now();
        // Each model's row holds it to its own SLO.
        List<Notes.Section> notes = Stream.of(
                        List.of(notices),
                        focus.mixesModels()
                                ? List.<Notes.Section>of()
                                : List.of(ScopeNotes.limits(snapshot.sloInView(), now), ScopeNotes.remarks(focus)),
                        List.of(
                                ScopeNotes.unchecked(focus),
                                ScopeNotes.changes(snapshot, inScope, times),
                                ScopeNotes.recent(snapshot, inScope, times)))
                .flatMap(List::stream)
                .toList();
        if (fine == 0) {
            Optional<ReplicaStatus> troubled = members.stream()
                    .filter(member -> member.problem().isPresent())
                    .findFirst();
            if (troubled.isPresent()) {
                Problem problem = troubled.get().problem().orElseThrow();
                return unknown(
                        "Cannot judge " + troubled.get().name() + ": " + problem.summary(), problem.advice(), notes);
            }
            if (members.isEmpty()) {
                return unknown(
                        "Watching " + Text.count(snapshot.gpus().size(), "GPU") + ", and no engine",
                        "Add an engine's address under Targets to see its KPIs and get a verdict.",
                        notes);
            }
            String these = members.size() == 1 ? members.get(0).name() : "these " + kind;
            if (members.stream().allMatch(ReplicaStatus::isStale)) {
                return unknown(
                        "Cannot judge " + these,
                        "There is no recent scrape."
                                + snapshot.openIncidents().stream()
                                        .filter(incident -> incident.cause() == Cause.UNREACHABLE)
                                        .findFirst()
                                        .map(incident -> " " + IncidentWording.headline(incident) + ".")
                                        .orElse(""),
                        notes);
            }
            if (members.stream().allMatch(ReplicaStatus::isOnlySummarised)) {
                return unknown(
                        "Only a summary of " + these + " has been read",
                        "A replica is read in full and diagnosed once it is on the screen, or looks unhealthy.",
                        notes);
            }
            Optional<String> warning = members.stream()
                    .flatMap(member -> member.warnings().stream())
                    .findFirst();
            return now.get(Kpi.OUTPUT_TOKENS) instanceof Reading.Missing missing
                            && missing.reason() == Reading.Reason.WARMING_UP
                    ? unknown("Warming up", "Rates and percentiles need two scrapes.", notes)
                    : unknown(
                            "Cannot judge " + these,
                            warning.orElse("No latency and no queue are being reported."),
                            notes);
        }
        boolean idle = now.idle();

        long doubtfulRouters = census.routers().stream()
                .filter(router -> !onlyRouters && router.health() != Health.FINE)
                .count();
        String routers = doubtfulRouters == 0 ? "" : "; " + Text.count(doubtfulRouters, "router") + " cannot be judged";
        String headline = fineSubject(members, fine, kind)
                + (idle ? " up and idle" : " serving normally")
                + unjudged(members, fine)
                + routers;
        String detail =
                idle ? "There are no recent requests, so latency is unknown. A probe measures it." : figures(focus);
        return new Verdict(
                fine < members.size() || doubtfulRouters > 0 ? Health.UNKNOWN : Health.FINE,
                headline,
                detail,
                Optional.empty(),
                0,
                notes);
    }

    private static String figures(Focus focus) {
        Readings now = focus.now();
        return Stream.of(Kpi.TTFT, Kpi.TPOT, Kpi.REQUEST_RATE, Kpi.OUTPUT_TOKENS)
                .filter(kpi -> kpi.unit() != Unit.SECONDS || !focus.mixesModels())
                .filter(kpi -> !(now.get(kpi) instanceof Reading.Missing))
                .map(kpi -> kpi.shortLabel()
                        + (kpi.unit() == Unit.SECONDS
                                ? " " + now.best(kpi, Stat.P95).label()
                                : "") + " " + Ui.figure(now, kpi, Stat.P95))
                .collect(joining("  ·  "));
    }

    private static Verdict unknown(String headline, String detail, List<Notes.Section> notes) {
        return new Verdict(Health.UNKNOWN, headline, detail, Optional.empty(), 0, notes);
    }

    private static String finePeers(long fine, long peers) {
        if (fine < peers) {
            return " " + fine + " of the other " + peers + (fine == 1 ? " is fine." : " are fine.");
        }
        return peers == 1 ? " The other replica is fine." : " The other " + peers + " replicas are fine.";
    }

    private static String fineSubject(List<ReplicaStatus> members, long fine, String kind) {
        if (members.size() == 1) {
            return members.get(0).name() + " is";
        }
        if (fine < members.size()) {
            return fine + " of " + members.size() + " " + kind + " " + (fine == 1 ? "is" : "are");
        }
        return (fine == 2 ? "Both" : "All " + fine) + " " + kind + " are";
    }

    private static String unjudged(List<ReplicaStatus> members, long fine) {
        long others = members.size() - fine;
        if (others == 0) {
            return "";
        }
        long summarised =
                members.stream().filter(ReplicaStatus::isOnlySummarised).count();
        return summarised == others ? "; the others are only summarised" : "; " + others + " cannot be judged";
    }
}

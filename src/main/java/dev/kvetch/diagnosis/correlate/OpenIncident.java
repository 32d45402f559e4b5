package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.diagnosis.verify.Verifier;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.result.ProbeFinding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** One incident from its first verdict to its end: what it said, what was worst, and what it cost. */
final class OpenIncident {

    /** All that is remembered of the time in which one cause led. */
    private static final class CauseRecord {
        final Set<String> sources = new LinkedHashSet<>();
        Member worst;
        Root root = Root.REPLICAS;
        long millis;

        CauseRecord(Member first) {
            worst = first;
        }
    }

    private static final Set<Fact> ANSWERS_AGAIN = Set.of(Condition.RECOVERING, Condition.RESTARTED_SINCE);

    final int id;
    final long opened;
    final Members members;
    final IncidentEvents events = new IncidentEvents();
    final List<ProbeFinding> probes = new ArrayList<>();
    Optional<String> rolloutOf = Optional.empty();

    private final String key;
    private final String firstSource;
    private final Roster roster;
    private final List<Incident.Verdict> verdicts = new ArrayList<>();
    private final Map<Cause, CauseRecord> byCause = new EnumMap<>(Cause.class);
    private final Map<String, Member> everMembers = new LinkedHashMap<>();
    private final Map<String, Member> worstEffects = new LinkedHashMap<>();
    private final Map<Cause, String> secondCauses = new EnumMap<>(Cause.class);
    private final CostTally cost = new CostTally();
    /** The sources that have been at its root, or have stopped answering. */
    private final Set<String> struck = new HashSet<>();

    private long spreadAt;
    private long judged;
    private long lastHurt;
    private int returns;

    /** How long the same trouble had been away when this incident opened. Zero if it is new. */
    private long pauseBefore;

    OpenIncident(int id, Member first, Roster roster, long now) {
        this.id = id;
        this.opened = now;
        this.key = Details.key(now, first.source());
        this.firstSource = first.source();
        this.members = new Members(first);
        this.roster = roster;
        this.judged = now;
        this.lastHurt = now;
    }

    void put(Member member, long now) {
        boolean paused = !members.hurting();
        boolean reshaped = members.put(member, now) || !everMembers.containsKey(member.source());
        everMembers.put(member.source(), member);
        cost.count(member);
        member.assessment().explanation().also().ifPresent(second -> secondCauses.put(second, member.source()));
        if (paused && members.hurting() && now - lastHurt >= Delays.PAUSE_MILLIS && member.alarms() && hasAlarmed()) {
            returns++;
        }
        if (!members.isRoot(member) && member.alarms()) {
            worstEffects.merge(
                    member.source(),
                    member,
                    BinaryOperator.maxBy(Comparator.comparing(Member::assessment, Assessment.WORSE)));
        }
        boolean down = member.cause() == Cause.UNREACHABLE;
        if (member.alarms()
                && (down || members.isRoot(member))
                && struck.add(member.source())
                && down
                && struck.size() > 1) {
            spreadAt = now;
        }
        judge(reshaped, now);
        member.ending().ifPresent(events::add);
        events.noteDepartures(member, roster);
    }

    void remove(String source, long now) {
        members.remove(source, now);
        cost.settle(source);
        if (members.all().isEmpty()) {
            countTime(now);
        } else {
            judge(true, now);
        }
    }

    /** From here on it interrupts nobody, and waits to see whether the trouble returns. */
    void beginRecovering(long now, Collection<Incident> resolved) {
        Cause cause = longestCause();
        pauseBefore = resolved.stream()
                .filter(earlier -> earlier.cause() == cause
                        && earlier.severity() != Severity.INFO
                        && !Collections.disjoint(earlier.sources(), recordOf(cause).sources))
                .mapToLong(earlier -> opened - earlier.closed().orElse(opened))
                .filter(pause -> pause > 0 && pause < Delays.LONGEST_RECOVERING_MILLIS)
                .min()
                .orElse(0);
        verdicts.add(new Incident.Verdict(now, cause, Severity.INFO));
    }

    boolean hasAlarmed() {
        return verdicts.stream().anyMatch(verdict -> verdict.severity() != Severity.INFO);
    }

    /** Its sources as they were last, including those that have recovered. */
    Collection<Member> everMembers() {
        return everMembers.values();
    }

    /** How long it waits, once nobody is hurt, for its trouble to return. */
    long patience() {
        return Math.min(
                Delays.LONGEST_RECOVERING_MILLIS, Math.max(patience(returns), Delays.NEXT_PAUSE_FACTOR * pauseBefore));
    }

    static long patience(int returns) {
        return Math.min(Delays.LONGEST_RECOVERING_MILLIS, Delays.RECOVERING_MILLIS * (1 + returns));
    }

    boolean had(Cause cause) {
        return byCause.containsKey(cause);
    }

    private void countTime(long now) {
        if (!verdicts.isEmpty() && last().severity() != Severity.INFO) {
            recordOf(last().cause()).millis += Math.max(0, now - judged);
        }
        judged = now;
    }

    private void judge(boolean reshaped, long now) {
        countTime(now);
        lastHurt = members.hurting() ? now : lastHurt;
        Member lead = members.lead();
        CauseRecord past = byCause.computeIfAbsent(lead.cause(), cause -> new CauseRecord(lead));
        if (verdicts.isEmpty() || last().cause() != lead.cause()) {
            events.beginChapter(lead, now);
        }
        if (verdicts.isEmpty() || last().cause() != lead.cause() || last().severity() != members.severity()) {
            verdicts.add(new Incident.Verdict(now, lead.cause(), members.severity()));
        }
        boolean nearerRoot = lead.isEngine() && !past.worst.isEngine();
        boolean worse = lead.isEngine() == past.worst.isEngine()
                && Assessment.WORSE.compare(lead.assessment(), past.worst.assessment()) >= 0;
        if (lead.assessment().excess() > 0 && (nearerRoot || worse)) {
            past.worst = lead;
        }
        if (reshaped) {
            List<Member> roots = members.roots();
            roots.forEach(root -> past.sources.add(root.source()));
            members.effects().stream()
                    .filter(effect -> !effect.isEngine())
                    .forEach(router -> past.sources.remove(router.source()));
            past.root = roots.size() >= past.sources.size() ? roster.root(roots) : past.root;
        }
    }

    private Incident.Verdict last() {
        return verdicts.get(verdicts.size() - 1);
    }

    private CauseRecord recordOf(Cause cause) {
        return Objects.requireNonNull(byCause.get(cause));
    }

    /** What the incident was: the cause that led longest. "Unexplained" only stood in for it, and a restart for a setting. */
    private Cause longestCause() {
        return Collections.max(
                byCause.keySet(),
                Comparator.comparing((Cause cause) -> recordOf(cause).millis > 0)
                        .thenComparing(cause -> cause != Cause.UNEXPLAINED)
                        .thenComparing(cause -> cause == Cause.SETTING || cause == Cause.KV_LEAK)
                        .thenComparingLong(cause -> recordOf(cause).millis)
                        .thenComparing(cause -> cause == members.lead().cause()));
    }

    /** As it stands. Its sources begin with the replica that its explanation is about. */
    Incident present() {
        if (members.all().isEmpty()) {
            Incident worst = atItsWorst(OptionalLong.empty());
            return incident(
                    worst.sources(),
                    OptionalLong.empty(),
                    worst.explanation().withSymptom(List.of(Condition.RECOVERING)),
                    Root.REPLICAS,
                    List.of());
        }
        List<Member> roots = members.roots();
        Explanation why = members.lead().explanationAmong(roots);
        List<String> sources = roots.stream().map(Member::source).toList();
        if (members.leadHasLeft()) {
            return incident(
                    sources,
                    OptionalLong.empty(),
                    why.withSymptom(List.of(Condition.RECOVERING)),
                    Root.REPLICAS,
                    members.effects());
        }
        return incident(sources, OptionalLong.empty(), why, roster.root(roots), members.effects());
    }

    /** For looking back. It is remembered as it was at its worst, and not as it faded. */
    Incident atItsWorst(OptionalLong closed) {
        CauseRecord past = recordOf(
                members.all().isEmpty() ? longestCause() : members.lead().cause());
        List<String> sources = Stream.concat(Stream.of(past.worst.source()), past.sources.stream())
                .distinct()
                .toList();
        List<Member> effects = everMembers.values().stream()
                .filter(member -> !past.sources.contains(member.source()))
                .map(member -> worstEffects.getOrDefault(member.source(), member))
                .filter(Member::alarms)
                .toList();
        List<Member> roots = everMembers.values().stream()
                .filter(member -> past.sources.contains(member.source()))
                .toList();
        return incident(sources, closed, past.worst.explanationAmong(roots), past.root, effects);
    }

    /** What only the whole incident shows, and no single moment of one source. */
    private Explanation asAWhole(Explanation why, String source, Root root, boolean over) {
        boolean warming = why.symptom().equals(List.of(Condition.WARMING_UP));
        boolean restartedSince = events.endsWithRestartOf(source)
                && members.get(source)
                        .filter(member -> member.cause() == Cause.UNREACHABLE
                                && member.ending().isEmpty())
                        .isEmpty();
        boolean answers = over || restartedSince || why.symptom().stream().anyMatch(ANSWERS_AGAIN::contains);
        Explanation told = answers ? why.afterOutage() : why;
        if (why.cause() != Cause.UNREACHABLE
                && !why.caveats().contains(Condition.BEGAN_ELSEWHERE)
                && !source.equals(firstSource)
                && !why.chain().isEmpty()
                && why.byOnset().get(0).since() > opened) {
            told = told.withCaveat(Condition.BEGAN_ELSEWHERE);
        }
        // Once nobody is hurt, a slow device is still to be looked at, but there is nothing to drain.
        if (why.cause() == Cause.SLOW_DEVICE && !members.hurting()) {
            told = told.withActions(told.actions().stream()
                    .filter(advice -> !(advice instanceof Advice.Drain))
                    .map(Advice::withoutDraining)
                    .toList());
        }
        if (events.restartsOf(source) >= FleetLimits.CRASH_LOOP_RESTARTS_COUNT && hasAlarmed()) {
            List<Advice> stillUseful = why.cause() == Cause.RESTART ? List.of() : why.actions();
            told = told.withSymptom(warming ? List.of(Condition.KEEPS_RESTARTING) : why.symptom())
                    .withStory(Stream.concat(Stream.of(Condition.KEEPS_RESTARTING), told.story().stream())
                            .toList())
                    .withActions(first(Advice.Step.FIND_CRASH, stillUseful));
        } else if (warming && over) {
            told = told.withSymptom(List.of(Condition.CAME_BACK));
        }
        return root.kind() == Root.Kind.HOST && hasAlarmed()
                ? told.withActions(first(Advice.Step.CHECK_HOST, told.actions()))
                : told;
    }

    /** An outage has the chain of a peer that feels it, and that peer may need relief before the outage is mended. */
    private static Explanation asFelt(Explanation outage, Optional<Member> peer) {
        Stream<Advice> relief = peer.filter(hurt -> hurt.cause() == Cause.LOAD && hurt.alarms()).stream()
                .map(hurt -> new Advice.Mitigate(Cause.LOAD));
        return outage.withChain(
                        peer.map(one -> one.assessment().explanation().chain()).orElse(List.of()))
                .withActions(Stream.concat(outage.actions().stream(), relief).toList());
    }

    private static List<Advice> first(Advice step, List<Advice> rest) {
        return Stream.concat(Stream.of(step), rest.stream()).distinct().toList();
    }

    private Incident incident(
            List<String> sources, OptionalLong closed, Explanation atRoot, Root root, List<Member> suffering) {
        // A replica that does not answer has no figures, so its chain is that of a peer. The worst would keep changing.
        Optional<Member> witness = suffering.stream()
                .filter(effect -> atRoot.cause() == Cause.UNREACHABLE
                        && effect.assessment().rank().isEmpty()
                        && !effect.assessment().explanation().chain().isEmpty())
                .findFirst();
        List<Member> effects = Stream.concat(
                        witness.stream(),
                        suffering.stream()
                                .filter(effect -> witness.filter(
                                                first -> first.source().equals(effect.source()))
                                        .isEmpty()))
                .toList();
        // A router that holds requests back sees all the demand and all the wait. Its replicas see only what it lets
        // through.
        Optional<Explanation> atRouter = effects.stream()
                .map(Member::assessment)
                .filter(seen -> seen.cause() == atRoot.cause()
                        && seen.explanation().story().contains(Condition.ROUTER_QUEUES))
                .findFirst()
                .map(Assessment::advised);
        Explanation whole = asAWhole(atRouter.orElse(atRoot), sources.get(0), root, closed.isPresent());
        Explanation why = atRoot.cause() == Cause.UNREACHABLE ? asFelt(whole, witness) : whole;
        Stream<Fact> elsewhere = effects.stream()
                .filter(effect -> atRouter.isEmpty() && effect.assessment().hurting())
                .max(Comparator.comparing(Member::assessment, Assessment.WORSE))
                .stream()
                .map(effect -> new Fact.Elsewhere(
                        effect.source(), effect.assessment().explanation().symptom()));
        Stream<Fact> seconds = secondCauses.entrySet().stream()
                .filter(second -> second.getKey() != why.cause()
                        && !second.getValue().equals(sources.get(0))
                        && !why.also().equals(Optional.of(second.getKey())))
                .map(second -> new Fact.SecondCause(second.getValue(), second.getKey()));
        Set<Cause> named = EnumSet.copyOf(byCause.keySet());
        named.addAll(secondCauses.keySet());
        // The explanation is of one moment, and requests may have failed at another.
        if (cost.total().failed() > 0) {
            named.add(Cause.ERRORS);
        }
        events.causes().forEach(named::add);
        Details details = new Details(
                key,
                root,
                effects.stream()
                        .map(effect -> new Details.Effect(effect.source(), effect.cause()))
                        .toList(),
                events.chapters(witness.isPresent() && sources.size() == 1),
                events.changes(everMembers.keySet()),
                returns,
                closed.isEmpty() && !members.hurting(),
                cost.total(),
                spreadAt,
                List.of());
        return new Incident(
                id,
                sources,
                opened,
                closed,
                List.copyOf(verdicts),
                Verifier.without(
                        named,
                        why.withStory(Stream.of(why.story().stream(), elsewhere, seconds)
                                .flatMap(facts -> facts)
                                .distinct()
                                .toList())),
                List.copyOf(probes),
                rolloutOf,
                details);
    }
}

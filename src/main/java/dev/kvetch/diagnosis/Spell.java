package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Signal;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replica's spell of trouble. It weighs the rules' findings, and keeps its verdict from flapping. */
final class Spell {
    static final long RESTART_SHOWN_MILLIS = 20_000;

    private static final long ON_DELAY = 2_500;
    private static final long OFF_DELAY = 14_500;

    /** For trouble that comes in fits, or has come back: closing between them would make one incident many. */
    private static final long PATIENT_OFF_DELAY = 75_000;

    private static final long SWITCH_DELAY = 4_500;
    /** A fault that has ended leaves traces that look like another for a while: a burst, freezes, an emptied cache. */
    private static final long ECHO_DELAY = 30_000;

    /** The first seconds of a fault look like many. No verdict is given with high confidence before it has held so long. */
    private static final long SETTLING = 8_000;

    private static final long CRITICAL_DELAY = 3_500;
    private static final long MENDED_DELAY = 45_000;

    /** Evidence takes a while to gather, so "unexplained" waits: briefly past the SLO, and longer inside it. */
    private static final long UNEXPLAINED_PAST_SLO = 8_000;

    private static final long UNEXPLAINED_INSIDE_SLO = 40_000;

    /** Inside the SLO, more traffic may slow a replica by this much before it is news. */
    private static final double HARMLESS_SLOWING = 2.5;

    private static final double SECOND_CAUSE_WEIGHT = 0.35;

    private static final Set<Cause> NEVER_ECHOES = EnumSet.of(Cause.LONG_PROMPTS, Cause.SPEC_DECODE, Cause.ERRORS);

    private static final List<Rule> RULES = List.of(
            new LoadRule(),
            new LongPromptsRule(),
            new KvPressureRule(),
            new SlowDeviceRule(),
            new CacheMissRule(),
            new PrefillStallRule(),
            new RestartRule(),
            new SpecDecodeRule(),
            new RoutingSkewRule(),
            new BandwidthRule(),
            new HostBoundRule(),
            new StallRule(),
            new ErrorsRule());

    private static final Finding.Fits NOTHING_FITS = new Finding.Fits(
            0,
            Explanation.Confidence.LOW,
            "Users are hurt, and no known chain fits.",
            List.of(Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.ITL, Kpi.TTFT),
            "Probe the replica, compare it with a peer, and read its log. If this is its usual traffic, choose an SLO that fits it.");

    final long began;
    private final boolean relapse;
    private final Chain chain = new Chain();
    private long lastHarm;
    private long lastAiling;
    private @Nullable Cause cause;
    private Finding.Fits finding = NOTHING_FITS;
    private Cause challenger = Cause.UNEXPLAINED;
    private long challengerSince;
    private long namedSince;
    private long lastWeighty = Long.MIN_VALUE / 2;
    private long calmUntil;
    private long criticalHold = 2 * OFF_DELAY;
    private long lastCritical = Long.MIN_VALUE / 2;
    private Severity severity = Severity.INFO;
    private Optional<Opinion> opinion = Optional.empty();

    /** @param relapse whether another spell ended only a short while ago */
    Spell(long began, boolean relapse) {
        this.relapse = relapse;
        this.began = began;
        this.lastHarm = began;
        this.lastAiling = began;
        this.challengerSince = began;
        this.calmUntil = began;
    }

    Optional<Opinion> opinion() {
        return opinion;
    }

    /** Whether it is worth no warning, so that the baseline may go on learning. */
    boolean harmless() {
        return opinion.filter(known -> known.severity() == Severity.INFO).isPresent();
    }

    /** A spell that never got a verdict ends with its harm. */
    boolean over(long now) {
        return now - lastHarm
                > (cause == null ? ON_DELAY : relapse || cause == Cause.PREFILL_STALL ? PATIENT_OFF_DELAY : OFF_DELAY);
    }

    void examine(Evidence evidence, Site site, Map<Cause, String> remedies) {
        long now = evidence.recent.now();
        boolean justRestarted = evidence.outage
                .filter(last -> last.restart() && now - last.ended() < RESTART_SHOWN_MILLIS)
                .isPresent();
        boolean hurting = !evidence.harms.isEmpty() || justRestarted;
        Map<Cause, Finding> findings = new LinkedHashMap<>();
        RULES.forEach(rule -> findings.put(rule.cause(), rule.examine(evidence)));
        List<Cause> fitting = findings.keySet().stream()
                .filter(one -> findings.get(one) instanceof Finding.Fits)
                .sorted(Comparator.comparingDouble(one -> -weight(findings, one)))
                .toList();
        if (hurting) {
            lastHarm = now;
            Cause before = cause;
            choose(fitting.isEmpty() ? Cause.UNEXPLAINED : fitting.get(0), findings, evidence);
            namedSince = cause == before ? namedSince : now;
        }
        Cause named = cause;
        if (named == null) {
            return;
        }
        boolean passed = named != Cause.UNEXPLAINED && !fitting.contains(named);
        if (findings.get(named) instanceof Finding.Fits fits) {
            finding = fits;
            lastWeighty = fits.weight() > Rule.FAINT ? now : lastWeighty;
        }
        if (hurting) {
            weigh(named, evidence);
        }
        // Once the cause is mended, a larger batch can stay for good. It is no incident, and must be learnt.
        boolean onlyBusier = passed
                && merelySlower(evidence)
                && evidence.slowness().known()
                && !evidence.slowness().roseBy(SlowDeviceRule.SLOWER);
        lastAiling = onlyBusier ? lastAiling : now;
        boolean mended = now - lastAiling >= MENDED_DELAY && severity != Severity.CRITICAL;
        severity = mended ? Severity.INFO : severity;
        Optional<Cause> also = fitting.stream()
                .filter(other -> !passed
                        && (isSecondCause(named, other, weight(findings, other))
                                || (other == Cause.ERRORS && named != other && !evidence.queued())))
                .findFirst();
        List<Explanation.Link> links = chain.links(finding.chain(), evidence, site);
        boolean settled = now - namedSince >= SETTLING || named == Cause.RESTART;
        String harm = !evidence.harms.isEmpty()
                ? evidence.harms.get(0).words()
                : justRestarted ? "it is warming up" : "it is recovering";
        opinion = Optional.of(new Opinion(
                severity,
                evidence.harms.isEmpty() || passed ? 0 : evidence.harms.get(0).excess(),
                new Explanation(
                        named,
                        settled || finding.confidence() != Explanation.Confidence.HIGH
                                ? finding.confidence()
                                : Explanation.Confidence.MEDIUM,
                        harm,
                        mended
                                ? "The cause has passed. What is left is a larger batch, inside the SLO."
                                : passed && hurting && Double.isNaN(evidence.recent.steadyRise(Signal.WAITING, 40))
                                        ? "The cause has passed, and its backlog is clearing."
                                        : finding.story(),
                        links,
                        notes(
                                findings,
                                named,
                                one -> one instanceof Finding.RuledOut out
                                        ? Optional.of(out.reason())
                                        : Optional.empty()),
                        notes(
                                findings,
                                named,
                                one -> one instanceof Finding.CannotTell unknown
                                        ? Optional.of(unknown.reason())
                                        : Optional.of("it may play a smaller part")
                                                .filter(text -> one instanceof Finding.Fits fits
                                                        && fits.weight() > Rule.FAINT
                                                        && !one.equals(also.map(findings::get)
                                                                .orElse(null)))),
                        Stream.of(
                                        finding.mitigation(),
                                        remedies.getOrDefault(named, ""),
                                        also.map(findings::get).orElse(null) instanceof Finding.Fits second
                                                ? second.mitigation()
                                                : "")
                                .filter(action -> !action.isEmpty())
                                .toList(),
                        also,
                        Chain.caveat(links, evidence))));
    }

    private void choose(Cause best, Map<Cause, Finding> findings, Evidence evidence) {
        long now = evidence.recent.now();
        if (best != challenger) {
            challenger = best;
            challengerSince = now;
        }
        long leading = now - challengerSince;
        double weight = weight(findings, best);
        boolean established = now - namedSince >= 2 * SETTLING;
        boolean certain = best == Cause.STALL || (best == Cause.RESTART && weight > 1);
        // A cause that is only seen directly may be a link in another's chain, whose evidence needs longer.
        long needed = certain ? 0 : weight <= Rule.FAINT && evidence.sawHealth() ? UNEXPLAINED_PAST_SLO : ON_DELAY;
        if (best == Cause.UNEXPLAINED) {
            boolean pastSlo =
                    evidence.harms.stream().anyMatch(harm -> harm.kind().compareTo(Harm.Kind.SLOWER) < 0);
            if (cause == null && now - began >= (pastSlo ? UNEXPLAINED_PAST_SLO : UNEXPLAINED_INSIDE_SLO)) {
                cause = best;
            }
        } else if (cause == null || cause == Cause.UNEXPLAINED || certain) {
            cause = leading >= needed ? best : cause;
        } else if (leading
                        >= (established && hasFaded(weight(findings, cause), now) && !NEVER_ECHOES.contains(best)
                                ? ECHO_DELAY
                                : SWITCH_DELAY)
                && weight > Math.max(Rule.FAINT, 1.25 * weight(findings, cause))) {
            // A backlog outlasts its cause, and looks like overload or a full cache. Neither takes its place.
            cause = best;
        }
    }

    /** A cause that has just ended can still fit faintly, by its own traces. */
    private boolean hasFaded(double weight, long now) {
        return weight == 0 || (weight <= Rule.FAINT && now - lastWeighty < ECHO_DELAY);
    }

    private void weigh(Cause named, Evidence evidence) {
        long now = evidence.recent.now();
        if (evidence.harms.stream().noneMatch(harm -> harm.severity() == Severity.CRITICAL)) {
            calmUntil = now;
        } else if (now - calmUntil >= CRITICAL_DELAY || named == Cause.STALL) {
            // Each return to critical makes it slower to step down again.
            criticalHold *= severity == Severity.WARNING && lastCritical > began ? 4 : 1;
            lastCritical = now;
        }
        boolean merelyBusy = named == Cause.LOAD && merelySlower(evidence);
        severity = now - lastCritical <= criticalHold
                ? Severity.CRITICAL
                : merelyBusy && severity == Severity.INFO ? Severity.INFO : Severity.WARNING;
    }

    private static boolean merelySlower(Evidence evidence) {
        return evidence.harms.stream()
                .allMatch(harm -> harm.kind() == Harm.Kind.SLOWER && harm.excess() < HARMLESS_SLOWING);
    }

    /** Only causes that act on their own can stand beside another, and not as two names for one thing. */
    private boolean isSecondCause(Cause first, Cause other, double weight) {
        Set<Cause> demand = EnumSet.of(Cause.LOAD, Cause.ROUTING_SKEW);
        return other != first
                && other != Cause.RESTART
                && first != Cause.STALL
                && !(demand.contains(first) && demand.contains(other))
                && weight >= Math.max(SECOND_CAUSE_WEIGHT, finding.weight() / 3);
    }

    private static double weight(Map<Cause, Finding> findings, Cause one) {
        return findings.get(one) instanceof Finding.Fits fits ? fits.weight() : 0;
    }

    private static List<Explanation.Note> notes(
            Map<Cause, Finding> findings, Cause named, Function<Finding, Optional<String>> reason) {
        return findings.entrySet().stream()
                .filter(entry -> entry.getKey() != named)
                .flatMap(entry ->
                        reason.apply(entry.getValue()).map(text -> new Explanation.Note(entry.getKey(), text)).stream())
                .toList();
    }
}

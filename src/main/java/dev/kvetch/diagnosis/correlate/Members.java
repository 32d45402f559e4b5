package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Severity;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources of one incident, and the one among them that its explanation is about. */
final class Members {

    private final Map<String, Member> bySource = new LinkedHashMap<>();

    /** It may have left: a root stays the root for a while, as its effects clear. */
    private Member lead;

    private long leadLeft;
    private Severity severity;
    private boolean hurting = true;

    Members(Member first) {
        lead = first;
        severity = first.assessment().severity();
        bySource.put(first.source(), first);
    }

    Member lead() {
        return lead;
    }

    boolean leadHasLeft() {
        return !bySource.containsKey(lead.source());
    }

    Severity severity() {
        return severity;
    }

    boolean hurting() {
        return hurting;
    }

    Optional<Member> get(String source) {
        return Optional.ofNullable(bySource.get(source));
    }

    Collection<Member> all() {
        return bySource.values();
    }

    /** The lead comes first. */
    List<Member> roots() {
        return Stream.concat(
                        Stream.of(lead),
                        all().stream()
                                .filter(member ->
                                        isRoot(member) && !member.source().equals(lead.source())))
                .toList();
    }

    List<Member> effects() {
        return all().stream()
                .filter(member -> !isRoot(member) && member.alarms())
                .toList();
    }

    /** A router shows the trouble of the replicas behind it, so beside them it is only an effect. */
    boolean isRoot(Member member) {
        return member.cause() == lead.cause() && (member.isEngine() || !lead.isEngine() || member.isEnding());
    }

    /** Returns whether more changed than its figures. Only then does it look at all the others. */
    boolean put(Member member, long now) {
        Member before = bySource.put(member.source(), member);
        boolean steady = before != null
                && before.cause() == member.cause()
                && before.assessment().severity() == member.assessment().severity()
                && before.assessment().hurting() == member.assessment().hurting()
                && !leadHasLeft();
        if (!steady) {
            elect(now);
        } else if (member.source().equals(lead.source())
                || (isRoot(member) && member.isEngine() == lead.isEngine() && outdoes(member, lead))) {
            lead = member;
        }
        return !steady;
    }

    void remove(String source, long now) {
        bySource.remove(source);
        if (source.equals(lead.source())) {
            leadLeft = now;
        }
        elect(now);
    }

    private static boolean outdoes(Member one, Member other) {
        Assessment a = one.assessment();
        Assessment b = other.assessment();
        return a.severity() == b.severity()
                ? a.excess() > FleetLimits.NEW_WORST_FACTOR * b.excess()
                : a.severity().compareTo(b.severity()) > 0;
    }

    private void elect(long now) {
        severity = all().stream().map(member -> member.assessment().severity()).reduce(Severity.INFO, Severity::worse);
        hurting = all().stream().anyMatch(member -> member.assessment().hurting());
        Map<Cause, List<Member>> byCause = all().stream()
                .collect(Collectors.groupingBy(Member::cause, () -> new EnumMap<>(Cause.class), Collectors.toList()));
        List<Member> worst = byCause.values().stream()
                .map(same -> Collections.max(
                        same,
                        Comparator.comparing(Member::alarms)
                                .thenComparing(Member::isEngine)
                                .thenComparing(Member::assessment, Assessment.WORSE)))
                .toList();
        boolean clearing = leadHasLeft() && now - leadLeft < Delays.AFTER_ROOT_MILLIS;
        if (worst.isEmpty() || (clearing && worst.stream().allMatch(effect -> Relations.explains(lead, effect)))) {
            return;
        }
        Cause present = lead.cause();
        lead = Collections.max(
                worst,
                Comparator.comparing(Member::alarms)
                        .thenComparing(member -> worst.stream().noneMatch(root -> Relations.explains(root, member)))
                        .thenComparing(member -> member.cause() != Cause.UNEXPLAINED)
                        .thenComparing(member ->
                                byCause.getOrDefault(member.cause(), List.of()).size())
                        .thenComparing(member -> member.cause() == present)
                        .thenComparing(Member::assessment, Assessment.WORSE));
    }
}

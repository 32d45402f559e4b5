package dev.kvetch.diagnosis.correlate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IncidentLogTest {
    private final Roster roster = new Roster();
    private final IncidentLog log = new IncidentLog(roster);
    private long now = 1_000_000;

    private void report(String source, Role role, String host, Cause cause) {
        Replica replica = new Replica(
                source,
                source.startsWith("other") ? "other" : "m",
                "vllm",
                List.of(),
                false,
                new Placement(role, Optional.empty(), Map.of(Placement.HOST, host), Map.of()));
        log.report(Member.of(source, Optional.of(replica), assessment(cause), now), now);
    }

    private void report(String source, Cause cause) {
        report(source, Role.BOTH, source, cause);
    }

    private static Assessment assessment(Cause cause) {
        return new Assessment(
                Severity.WARNING,
                2,
                Explanation.observed(cause, Condition.QUEUEING, Condition.QUEUEING, new Advice.Mitigate(cause)),
                true,
                Optional.empty(),
                new Cost(10, 0, 0));
    }

    private void after(int seconds) {
        now += seconds * 1000L;
        log.expire(now);
    }

    private Incident only() {
        assertThat(log.all(false)).hasSize(1);
        return log.all(false).get(0);
    }

    @Test
    void aHangThatIsNamedAfterItsPeerQueuesBecomesTheRoot() {
        report("a", Cause.LOAD);
        after(5);
        report("b", Cause.STALL);

        assertThat(only().cause()).isEqualTo(Cause.STALL);
        assertThat(only().sources()).containsExactly("b");
        assertThat(only().details().effects()).containsExactly(new Details.Effect("a", Cause.LOAD));
    }

    @Test
    void aHangLongAfterAnOverloadBeganIsAPageOfItsOwn() {
        report("a", Cause.LOAD);
        after(120);
        report("b", Cause.STALL);

        assertThat(log.all(false)).extracting(Incident::cause).containsExactly(Cause.LOAD, Cause.STALL);
    }

    @Test
    void aRootStaysTheRootWhileItsPeersBacklogClears() {
        report("b", Cause.STALL);
        report("a", Cause.LOAD);
        after(30);
        log.clear("b", now);
        report("a", Cause.LOAD);
        assertThat(only().cause()).isEqualTo(Cause.STALL);

        after(150);
        report("a", Cause.LOAD);
        assertThat(only().cause()).isEqualTo(Cause.LOAD);
    }

    @Test
    void oneBadHostUnderSeveralModelsIsOneIncident() {
        roster.answered(new Subject(
                "elsewhere",
                "elsewhere",
                "vllm",
                "vllm",
                "vLLM",
                "m",
                List.of(),
                Optional.empty(),
                List.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Placement.UNKNOWN));
        report("a", Role.BOTH, "node-7", Cause.SLOW_DEVICE);
        after(40);
        report("other", Role.BOTH, "node-7", Cause.SLOW_DEVICE);

        assertThat(IncidentWording.headline(only())).startsWith("Slow device on 2 replicas of host node-7");
        assertThat(only().explanation().actions()).startsWith(Advice.Step.CHECK_HOST);
    }

    @Test
    void anotherModelsOverloadIsNoEffect() {
        report("a", Cause.STALL);
        report("other", Cause.LOAD);

        assertThat(log.all(false)).hasSize(2);
    }

    @Test
    void aRouterIsAnEffectOfItsReplicasAndItsRequestsCountOnce() {
        report("router", Role.ROUTER, "r", Cause.LOAD);
        report("a", Cause.LOAD);

        assertThat(only().sources()).containsExactly("a");
        assertThat(only().details().effects()).containsExactly(new Details.Effect("router", Cause.LOAD));
        assertThat(only().details().cost().late()).isEqualTo(10);
    }

    @Test
    void aFaultThatComesAndGoesIsOneIncidentThatEndsWhenItLastHurt() {
        report("a", Cause.SLOW_DEVICE);
        String key = only().details().key();
        after(20);
        log.clear("a", now);
        assertThat(only().state()).isEqualTo(Incident.State.RECOVERING);
        assertThat(only().currentSeverity()).isEqualTo(Severity.INFO);

        after(60);
        report("a", Cause.SLOW_DEVICE);
        after(20);
        log.clear("a", now);
        long ended = now;
        after(120);
        assertThat(only().state()).isEqualTo(Incident.State.RECOVERING);

        after(120);
        assertThat(only().closed()).hasValue(ended);
        assertThat(only().details())
                .extracting(Details::key, Details::returns, Details::cost)
                .containsExactly(key, 1, new Cost(20, 0, 0));
    }

    @Test
    void aDeadTunnelLeavesARealIncidentStandingAndFirst() {
        report("a", Cause.KV_PRESSURE);
        Problem tunnel = new Problem(Problem.Kind.TUNNEL, "the proxy refuses", "");
        Assessment lost = new Assessment(
                Severity.CRITICAL, 1, assessment(Cause.UNREACHABLE).explanation());
        Stream.of("a", "b")
                .forEach(source -> log.reportOutOfSight(
                        new Member(source, Optional.empty(), Optional.of(tunnel), lost, now, Optional.empty()), now));

        assertThat(log.all(false).stream().sorted(Incident.MOST_URGENT))
                .extracting(Incident::cause, Incident::sources)
                .containsExactly(tuple(Cause.KV_PRESSURE, List.of("a")), tuple(Cause.UNREACHABLE, List.of("a", "b")));
    }

    @Test
    void scrapesDoNotKeepFailingOnceItAnswers() {
        Explanation down = Explanation.observed(
                Cause.UNREACHABLE, Condition.STOPPED_ANSWERING, Condition.REPLICA_DOWN, Advice.Step.NOTHING);
        log.report(Member.of("a", Optional.empty(), new Assessment(Severity.CRITICAL, 1, down), now), now);
        assertThat(only().explanation().story()).containsExactly(Condition.REPLICA_DOWN);
        log.clear("a", now);
        assertThat(only().explanation().story()).containsExactly(Condition.WAS_DOWN);
    }

    @Test
    void aCrashLoopIsToldOnceWhileItRecovers() {
        for (int restart = 0; restart < 3; restart++) {
            after(20);
            log.note(new Event(now, "a", Event.Kind.RESTART, "Restarted"));
            report("a", Cause.RESTART);
        }
        log.clear("a", now);
        assertThat(only().explanation().story()).containsOnlyOnce(Condition.KEEPS_RESTARTING);
        assertThat(only().explanation().actions()).containsExactly(Advice.Step.FIND_CRASH);
    }

    @Test
    void itListsAChangeThatCameShortlyBefore() {
        log.note(new Event(now, "a", Event.Kind.SETTING, "old"));
        after(3600);
        log.note(new Event(now, "a", Event.Kind.SETTING, "recent"));
        log.note(new Event(now, "a", Event.Kind.PROBE, "no change"));
        after(60);
        report("a", Cause.KV_PRESSURE);

        assertThat(only().details().changes()).extracting(Event::text).containsExactly("recent");
    }

    @Test
    void onsetsThatAreLaterThanTheIncidentSayWhy() {
        report("a", Cause.CACHE_MISS);
        after(10);
        Fact.Figure figure = new Fact.Figure("b", new Span(now, now), 1);
        Explanation later = assessment(Cause.CACHE_MISS)
                .explanation()
                .withChain(List.of(new Explanation.Link(Kpi.TTFT, Stat.MEAN, figure, figure, figure, now, false)));
        Replica worse = new Replica("b", "m", "vllm", List.of(), false, Placement.UNKNOWN);
        log.report(Member.of("b", Optional.of(worse), new Assessment(Severity.CRITICAL, 9, later), now), now);

        assertThat(only().sources()).containsExactly("b", "a");
        assertThat(only().explanation().caveats()).containsExactly(Condition.BEGAN_ELSEWHERE);
    }

    @Test
    void aPrometheusThatAnswersAgainNoLongerHidesItsReplicas() {
        Explanation down = Explanation.observed(
                Cause.UNREACHABLE, Condition.RECOVERING, Condition.PROMETHEUS_DOWN, Advice.Step.CHECK_DISCOVERY);
        assertThat(IncidentWording.story(down.afterOutage()))
                .contains("could not see")
                .doesNotContain("cannot");
    }
}

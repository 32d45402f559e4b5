package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.present.json.IncidentJson;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an incident says when its trouble repeats, spreads, or lies in one part of a replica. */
class WholeIncidentTest {
    private static List<Incident> run(String yaml) {
        return Outcome.of(Outcome.scenarioOf(yaml), 1, Outcome.Setting.FULL).incidents();
    }

    private static String words(List<Incident> incidents) {
        assertThat(incidents).hasSize(1);
        IncidentJson json = IncidentJson.of(incidents.get(0));
        return json.summary() + json.actions();
    }

    @Test
    void aCrashLoopIsNotLeftToWarmUp() {
        assertThat(words(run("""
                {duration: 340, faults: [{at: 60, for: 20, settings: {down: true}},
                  {at: 160, for: 20, settings: {down: true}}, {at: 260, for: 20, settings: {down: true}}]}
                """)))
                .contains("it keeps restarting", "crash loop", "OOM")
                .doesNotContain("warm");
    }

    @Test
    void aRestartThatIsOverIsNotWarmingUp() {
        assertThat(words(run("{duration: 300, faults: [{at: 60, for: 10, settings: {down: true}}]}")))
                .startsWith("Restart of vllm-0: it came back.");
    }

    @Test
    void aFaultThatReturnsEveryFewMinutesStopsPagingAfterItsSecondTime() {
        assertThat(run("""
                {duration: 920, faults: [{at: 90, for: 50, settings: {clock: 35%}}, {at: 330, for: 50, settings: {clock: 35%}},
                  {at: 570, for: 50, settings: {clock: 35%}}, {at: 810, for: 50, settings: {clock: 35%}}]}
                """))
                .extracting(incident -> incident.details().returns())
                .containsExactly(0, 2);
    }

    @Test
    void theBacklogOfAHungRankIsNeitherAHugePromptNorASurge() {
        List<Incident> incidents = run("""
                {engine: sglang, ranks: 2, settings: {rate: 4}, faults: [{at: 70, for: 100, rank: 0, settings: {stalled: true}}]}
                """);
        assertThat(incidents)
                .flatExtracting(Incident::verdicts)
                .extracting(Incident.Verdict::cause)
                .containsOnly(Cause.STALL);
    }

    @Test
    void aHungRankIsNotAHungEngineAndItsFrozenGaugesRuleOutNoLoad() {
        List<Incident> incidents = run("""
                {duration: 130, ranks: 2, settings: {rate: 4}, faults: [{at: 70, for: 100, rank: 0, settings: {stalled: true}}]}
                """);
        assertThat(words(incidents))
                .contains("rank has stopped", "another rank")
                .doesNotContain("engine has stopped");
        assertThat(incidents.get(0).explanation().ruledOut())
                .extracting(Explanation.Note::cause)
                .isNotEmpty()
                .doesNotContain(Cause.LOAD);
    }

    @Test
    void anOutageSaysWhoFeelsItSinceWhenAndHowToRelieveThem() {
        List<Incident> incidents = Outcome.of(Outcome.scenario("lost-replica"), 1, Outcome.Setting.FULL)
                .incidents();
        assertThat(words(incidents))
                .startsWith("Outage of vllm-1 (connection refused), felt on vllm-0")
                .contains("shed load");
        assertThat(incidents.get(0).details().chapters())
                .extracting(IncidentWording::chapter)
                .containsExactly("vllm-1 stopped answering");
    }

    @Test
    void aSecondCauseShowsWhatItMoved() {
        List<Incident> incidents = run("""
        {duration: 170, settings: {max-batch: 28}, faults: {at: 90, for: 80, settings: {rate: 4.5, clock: 35%}}}
        """);
        assertThat(words(incidents)).startsWith("Slow device and overload").contains("Requests arrive");
        assertThat(incidents.get(0).explanation().chain())
                .extracting(Explanation.Link::kpi)
                .contains(Kpi.ARRIVAL_RATE);
    }

    @Test
    void aRouterThatAlsoRefusesStillTellsTheWait() {
        assertThat(words(run("""
                {replicas: 3, router: true, settings: {rate: 2.2, max-batch: 16}, faults: [{at: 90, for: 75, settings: {rate: 8}}]}
                """)))
                .contains("first tokens take", "The router holds them back")
                .doesNotContain("requests are waiting");
    }

    @Test
    void transfersThatTimeOutAreNoSecondCause() {
        assertThat(words(run("""
                {replicas: 3, prefill-replicas: 1, settings: {user-tokens: 700}, faults: [{at: 90, for: 75, replica: 2, settings: {kv-link: 0.1}}]}
                """))).startsWith("Slow KV transfer on").contains("failed");
    }

    @Test
    void failuresAreNotRuledOutBesideACountOfThem() {
        assertThat(Outcome.of(Outcome.scenario("kv-transfer"), 1, Outcome.Setting.FULL)
                        .incidents())
                .singleElement()
                .satisfies(incident -> {
                    assertThat(incident.details().cost().failed()).isPositive();
                    assertThat(incident.explanation().ruledOut())
                            .extracting(Explanation.Note::cause)
                            .doesNotContain(Cause.ERRORS);
                });
    }

    @Test
    void aReplicaThatRestartsInAnOverloadPagesNoSecondTime() {
        assertThat(run("""
                {replicas: 3, duration: 280, variation: 5%, settings: {rate: 7, max-batch: 40}, faults: [{at: 90, for: 80, replica: 1, settings: {down: true}}]}
                """)).hasSize(1);
    }

    @Test
    void theHitRateOfAChainIsThatOfTheChartsWindowAndNotOfOneScrape() {
        assertThat(Outcome.of(Outcome.scenario("cache-miss"), 1, Outcome.Setting.FULL)
                        .incidents())
                .flatExtracting(incident -> incident.explanation().chain())
                .filteredOn(link -> link.kpi() == Kpi.PREFIX_HIT_RATE)
                .singleElement()
                .satisfies(link -> assertThat(link.worst().span().length()).isEqualTo(Fixtures.SITE.window()));
    }

    @Test
    void anOnlyReplicaIsNotToBeDrainedAndOneThatHasRecoveredNeedsNoDraining() {
        String slow = "{replicas: %d, duration: %d, faults: [{at: 90, for: 50, replica: 0, settings: {clock: 35%%}}]}";

        assertThat(words(run(slow.formatted(1, 130))))
                .contains("cooling", "add one before you drain")
                .doesNotContain("Drain this");
        assertThat(words(run(slow.formatted(2, 130)))).contains("Drain this");
        assertThat(words(run(slow.formatted(2, 220)))).contains("cooling").doesNotContain("Drain this", "its traffic");
    }

    @ParameterizedTest
    @CsvSource({
        "connection refused, 0, nothing listens, listens on the port",
        "HTTP 503, 503, it is down, server is running",
        "there is no route to it, 0, your network, network path"
    })
    void theNetworkIsBlamedOnlyWhenNothingAnswers(String summary, int status, String story, String action) {
        Problem plain = new Problem(Problem.Kind.UNREACHABLE, summary, "");
        Problem problem = status == 0 ? plain : plain.withHttpStatus(status);
        Diagnoser diagnoser = new Diagnoser(Fixtures.SITE);
        for (long now = 1000; now < 20_000; now += 1000) {
            diagnoser.failed("a", problem, true, true, 0, now);
            diagnoser.failed("b", problem, true, true, 0, now);
        }

        assertThat(words(diagnoser.incidents())).containsSubsequence(story, action);
    }
}

package dev.kvetch.ui.screen.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.result.Waterfall;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProbeJudgementTest {
    private static final Slo SLO = new Slo("t", "t", List.of(new Slo.Limit(Kpi.TTFT, 0.95, 1, 5)));
    private static final ProbeSpec SPEC = new ProbeSpec(ProbeSpec.Api.CHAT, "m", "", 8, 8, Duration.ofSeconds(60));

    private static ProbeResult answered(double ttft) {
        List<Chunk> chunks = IntStream.range(0, 10)
                .mapToObj(i -> new Chunk(ttft + 0.02 * i, Chunk.Kind.ANSWER, "a"))
                .toList();
        return new ProbeResult(
                0,
                0,
                "m",
                Waterfall.NONE,
                chunks,
                ttft + 0.2,
                OptionalInt.of(10),
                OptionalInt.empty(),
                0,
                0,
                Optional.of("length"),
                Optional.empty(),
                List.of());
    }

    private static ProbeRun run(double slowest) {
        return ProbeJudge.judge(
                0,
                Pairing.NONE,
                List.of(new ProbeRun.Side(
                        ProbeRun.Role.SINGLE,
                        "a",
                        "",
                        SPEC,
                        IntStream.range(0, 16)
                                .mapToObj(i -> answered(i < 12 ? 0.1 : slowest))
                                .toList())));
    }

    @Test
    void aRunIsJudgedAtThePercentileOfTheSlo() {
        ProbeRun late = run(1.7);
        Judgement judgement = Judgement.of(late, late.sides().get(0), SLO);
        assertThat(judgement.health()).isEqualTo(Health.WARNING);
        assertThat(judgement.headline())
                .matches("a misses the SLO: TTFT p95 is 1.70? s, against a limit of 1(.00?)? s");
        assertThat(Judgement.brief(late.sides().get(0), SLO)).isEqualTo("misses TTFT p95");

        ProbeRun prompt = run(0.9);
        assertThat(Judgement.of(prompt, prompt.sides().get(0), SLO))
                .matches(fine -> fine.health() == Health.FINE)
                .extracting(Judgement::headline, STRING)
                .endsWith("inside the SLO");
        assertThat(Judgement.of(prompt, prompt.sides().get(0), SLO.withLimits(List.of()))
                        .health())
                .isEqualTo(Health.UNKNOWN);
    }

    @Test
    void eachRequestHasALaneAndAWaitIsJudgedBeforeItEnds() {
        AtomicLong nanos = new AtomicLong();
        RunSoFar soFar = new RunSoFar(
                new ProbePlan(
                        Pairing.PEER,
                        Target.parse("ill=127.0.0.1:1"),
                        Optional.of(Target.parse("well=127.0.0.1:2")),
                        SPEC,
                        2,
                        1),
                nanos::get);
        soFar.offer(new ProbeStep.Sent(0, ProbeRun.Role.PEER, 1000));
        soFar.offer(new ProbeStep.Sent(1, ProbeRun.Role.SUSPECT, 1000));
        soFar.offer(new ProbeStep.Sent(2, ProbeRun.Role.PEER, 1400));
        soFar.offer(new ProbeStep.Ended(0, answered(0.1)));
        soFar.offer(new ProbeStep.Output(2, new Chunk(0.1, Chunk.Kind.ANSWER, "a")));
        nanos.set(6_000_000_000L);

        List<Lane> lanes = soFar.lanes();
        assertThat(lanes)
                .extracting(Lane::name, Lane::start, Lane::waited, Lane::ended)
                .containsExactly(
                        tuple("Suspect 1", 0.0, 6.0, false),
                        tuple("Peer 1", 0.0, 0.1, true),
                        tuple("Peer 2", 0.4, 0.1, false));
        Judgement judgement = soFar.judge(lanes, SLO, 34);
        assertThat(judgement.health()).isEqualTo(Health.CRITICAL);
        assertThat(judgement.headline()).startsWith("A request to ill has waited 6");
        assertThat(judgement.detail())
                .contains("34 requests in its queue", "from well took 100 ms", "1 of 4 requests done");
    }
}

package dev.kvetch.present.wording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FactWordingTest {
    private static Fact.Figure figure(double value) {
        return new Fact.Figure("a", new Span(0, 10_000), value);
    }

    private static String ids(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.joining("|", "(", ")"));
    }

    @Test
    void everyKeyNamesSomethingThatExists() {
        String causes = ids(Stream.of(Cause.values()).map(Cause::id));
        String roles = ids(Stream.of(FactWording.Role.values()).map(Enum::name));
        String quantities = ids(Stream.<Quantity>concat(Stream.of(Kpi.values()), Stream.of(Derived.values()))
                .map(Quantity::id));
        String facts = ids(Stream.of(Condition.values()).map(Enum::name))
                + "|near_knee([.](soon|reached))?|scrape_failed|replaced|setting([.]peers)?|peers_left|cards([.](one|hottest))?|elsewhere|second_cause|candidate|(moved|lifetime|peer|held|level|peers|missing|slow)([.]"
                + quantities + "([.]huge)?)?";
        String advice = "advice[.](peers_left|add_replicas|drain[.](fits|too_much|unsure|unknown|alone)|" + causes + "|"
                + ids(Stream.of(Advice.Step.values()).map(Enum::name)) + ")";
        assertThat(FactWording.TEMPLATES.keySet())
                .allMatch(key -> key.matches("((" + causes + "[.])?" + roles + "[.])?(" + facts + ")([.]several)?")
                        || key.matches(advice));
    }

    @Test
    void everyConditionCauseAndStepHasWords() {
        assertThat(FactWording.TEMPLATES.keySet())
                .containsAll(Stream.of(Condition.values())
                        .map(one -> one.name().toLowerCase(Locale.ROOT))
                        .toList())
                .containsAll(Stream.of(Cause.values())
                        .map(cause -> "advice." + cause.id())
                        .toList())
                .containsAll(Stream.of(Advice.Step.values())
                        .map(step -> "advice." + step.name().toLowerCase(Locale.ROOT))
                        .toList());
    }

    @Test
    void aQuantityWithNoWordsOfItsOwnGetsAGeneralSentence() {
        assertThat(FactWording.of(
                        Cause.LOAD,
                        FactWording.Role.STORY,
                        List.of(new Fact.Moved(Kpi.GPU_POWER, figure(300), figure(650)))))
                .isEqualTo(Kpi.GPU_POWER.label() + " went from 300 W to 650 W.");
    }

    @Test
    void aLifetimeAverageIsNeverCalledBefore() {
        Fact.Figure lifetime = new Fact.Figure("a", new Span(0, 1), 1, Fact.From.LIFETIME);
        assertThat(FactWording.of(
                        Cause.LOAD,
                        FactWording.Role.STORY,
                        List.of(new Fact.Moved(Kpi.ARRIVAL_RATE, lifetime, figure(6)))))
                .contains("since the engine started")
                .doesNotContain("times", "before");
    }

    @Test
    void aLatencyHasNotRisenFromALifetimeAverageOrAPeer() {
        assertThat(Stream.of(Fact.From.LIFETIME, Fact.From.PEER)
                        .map(from -> new Fact.SlowLatency(
                                Kpi.TTFT,
                                0.95,
                                Optional.of(new Fact.Figure("a", new Span(0, 1), 2, from)),
                                figure(9),
                                false,
                                true,
                                1))
                        .map(slow -> FactWording.of(Cause.LOAD, FactWording.Role.SYMPTOM, List.of(slow))))
                .containsExactly(
                        "first tokens take 9 s, against 2 s since the engine started",
                        "first tokens take 9 s, against 2 s on a healthy peer");
    }

    @Test
    void textFromOutsideIsNeverTakenForATemplate() {
        Fact failed = new Fact.ScrapeFailed(new Problem(Problem.Kind.UNREACHABLE, "+ {now} $1", ""));
        assertThat(FactWording.of(
                        Cause.UNREACHABLE, FactWording.Role.SYMPTOM, List.of(failed, new Fact.Text("+ {label}"))))
                .isEqualTo("+ {now} $1 + {label}");
    }

    @Test
    void aLinkNeverRisesToTheFigureThatItRoseFrom() {
        Explanation.Link link = new Explanation.Link(
                Kpi.KV_USAGE, Stat.MEAN, figure(0.1451), figure(0.1544), figure(0.16), 10_000, false);

        assertThat(IncidentWording.link(link, IncidentWording.Tense.PRESENT))
                .isEqualTo("KV cache rose from 15% to 16%; now 15%");
    }

    @Test
    void severalReplicasAreNotCalledIt() {
        assertThat(Stream.of(Condition.WARMING_UP, Condition.RECOVERING)
                        .map(fact -> FactWording.of(Cause.UNREACHABLE, FactWording.Role.SYMPTOM, List.of(fact), true)))
                .containsExactly("they are warming up", "they answer again");
    }
}

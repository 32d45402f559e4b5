package dev.kvetch.capacity.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.FileOrigin;
import dev.kvetch.config.workload.Lengths;
import dev.kvetch.config.workload.PromptFile;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.probe.LoadStep;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WorkloadRequestsTest {
    private static final ProbeSpec BASE = new ProbeSpec(ProbeSpec.Api.CHAT, "m", "", 0, 1, Duration.ZERO);
    private static final FileOrigin ORIGIN = new FileOrigin("f", false, List.of());
    private static final RequestTrace TRACE = new RequestTrace(
            ORIGIN,
            List.of(
                    new RequestTrace.Arrival(2, 0, 1000, 5, List.of(0L, 1L)),
                    new RequestTrace.Arrival(3, 2, 700, 6, List.of(0L, 2L)),
                    new RequestTrace.Arrival(4, 8, 30, 7, List.of())));

    private static WorkloadRequests requests(Workload workload, int seed) {
        return new WorkloadRequests(
                new Scripts(workload, seed, 0), BASE, BodyFields.parse("{\"top_p\":1,\"seed\":1}"), Set.of("lora"));
    }

    private static List<LoadStep.PlannedRequest> first(int count, Workload workload, int seed) {
        return Stream.generate(requests(workload, seed)::next).limit(count).toList();
    }

    private static long commonWords(LoadStep.PlannedRequest one, LoadStep.PlannedRequest other) {
        return Arrays.mismatch(
                one.payload().text().split(" ", -1), other.payload().text().split(" ", -1));
    }

    private static PromptFile.Prompt prompt(String question, String model, String fields) {
        return new PromptFile.Prompt(
                1,
                List.of(new PromptFile.Turn(List.of(new Message("system", "Be kind.", ""), Message.user(question)), 7)),
                model,
                new BodyFields(fields));
    }

    @Test
    void case19NoTwoRequestsOrRunsShareMoreThanTheyShould() {
        List<LoadStep.PlannedRequest> run = first(2, new Workload.Generated(200, 8, 0.5), 1);

        // A random word is the same by chance one time in forty.
        assertThat(commonWords(run.get(0), run.get(1))).isBetween(100L, 105L);
        assertThat(commonWords(
                        run.get(0),
                        first(1, new Workload.Generated(200, 8, 0.5), 1).get(0)))
                .isLessThan(6);
    }

    @Test
    void aSeedRepeatsTheLengthsAndEvenAShortStepHasTheirMean() {
        Workload spread = new Workload.Generated(Lengths.parse("100..900", 900), Lengths.parse("10..90", 90), 0, 1, "");
        IntFunction<List<SweepRequest.Asked>> asked = seed -> first(30, spread, seed).stream()
                .map(LoadStep.PlannedRequest::asked)
                .toList();

        assertThat(asked.apply(7)).isEqualTo(asked.apply(7)).isNotEqualTo(asked.apply(8));
        assertThat(asked.apply(7).stream()
                        .mapToDouble(SweepRequest.Asked::promptTokens)
                        .average()
                        .orElseThrow())
                .isCloseTo(500, within(25.0));
    }

    @Test
    void aFilesPromptRunsToItsCapWithItsOwnFieldsAndARepeatMissesTheCache() {
        List<LoadStep.PlannedRequest> sent = first(
                3,
                new PromptFile(
                        ORIGIN,
                        List.of(
                                prompt("Say, apples?", "lora", "{\"top_p\":0.5}"),
                                prompt("Say, pears?", "gpt", "{\"ignore_eos\":false}"))),
                1);

        assertThat(sent)
                .extracting(
                        request -> request.spec().model(),
                        request -> request.payload().toTheCap(),
                        request -> request.payload().fields())
                .startsWith(
                        tuple("lora", true, "{\"top_p\":0.5,\"seed\":1}"),
                        tuple("m", false, "{\"top_p\":1,\"seed\":1,\"ignore_eos\":false}"));
        assertThat(sent.get(1).asked().outputTokens()).isNaN();
        assertThat(sent)
                .extracting(request -> request.payload().text())
                .doesNotHaveDuplicates()
                .allMatch(text -> text.matches("Be kind\\.\n\nSay, (\\w+ ){4}(apples|pears)\\?"));
    }

    @Test
    void aSessionGoesOnWithTheServersOwnAnswerUntilItsLastTurn() {
        WorkloadRequests requests = requests(new Workload.Generated(Lengths.fixed(50), Lengths.fixed(3), 0, 2, ""), 1);
        LoadStep.PlannedRequest opening = requests.next();
        LoadStep.PlannedRequest meanwhile = requests.next();
        opening.onAnswer().accept("one two three");
        LoadStep.PlannedRequest second = requests.next();
        second.onAnswer().accept("done");

        assertThat(Stream.of(opening, meanwhile, second, requests.next()).map(LoadStep.PlannedRequest::asked))
                .extracting(SweepRequest.Asked::session, SweepRequest.Asked::turn, SweepRequest.Asked::promptTokens)
                .containsExactly(tuple(1, 1, 50.0), tuple(2, 1, 50.0), tuple(1, 2, 103.0), tuple(3, 1, 50.0));
        assertThat(second.payload().messages())
                .startsWith(opening.payload().messages().get(0), new Message("assistant", "one two three", ""));
        assertThat(second.shared()).isCloseTo(0.5, within(0.1));
    }

    @Test
    void equalBlocksOfATraceAreEqualTextUntilItStartsOver() {
        List<LoadStep.PlannedRequest> sent = first(4, TRACE, 1);

        assertThat(sent)
                .extracting(
                        request -> request.payload().text().split("[\\s.]", -1).length,
                        request -> request.spec().maxTokens())
                .containsExactly(tuple(1000, 5), tuple(700, 6), tuple(30, 7), tuple(1000, 5));
        assertThat(commonWords(sent.get(0), sent.get(1))).isBetween(512L, 517L);
        assertThat(commonWords(sent.get(0), sent.get(3))).isLessThan(6);
        assertThat(sent.stream().mapToDouble(LoadStep.PlannedRequest::shared).toArray())
                .containsExactly(new double[] {0, 512 / 700.0, 0, 0}, within(0.01));
    }

    @Test
    void aReplayMeasuresFromTheTracesStartAfterWarmingUpOnItsEnd() {
        assertThat(Arrivals.firstReplayed(TRACE, 2, 3)).isEqualTo(-1);
        assertThat(Arrivals.replayed(TRACE, 2, 3).limit(5)).containsExactly(1.0, 3.0, 4.0, 7.0, 9.0);
    }

    @Test
    void randomArrivalsOfferJustTheRateAndRepeatWithTheirSeed() {
        IntFunction<List<Double>> times =
                seed -> Arrivals.random(3, 5, 20, seed).limit(200).boxed().toList();

        assertThat(times.apply(1)).isSorted().isEqualTo(times.apply(1)).isNotEqualTo(times.apply(2));
        assertThat(times.apply(1)).filteredOn(due -> due >= 5 && due < 25).hasSize(60);
    }
}

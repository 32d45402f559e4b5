package dev.kvetch.ui.screen.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.view.PlanView;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.PoolV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.HeadlessConsole;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlanViewModelTest {
    private static PlanViewModel of(HeadlessConsole console) {
        return of(console, console.state.background());
    }

    private static PlanViewModel of(HeadlessConsole console, Background background) {
        ConsoleState state = console.state;
        return new PlanViewModel(
                state.connection(), state.selection(), state.navigation(), state.exports(), background);
    }

    @Test
    void itAnswersWhatIsTypedAndNamesAWrongField() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            PlanViewModel model = of(console);
            console.play(5);
            model.update();
            assertThat(PlanView.of(model.answer.get().orElseThrow()).headline()).startsWith("The data cannot answer");
            Pool onOverview = console.play(70).pools().get(0);
            model.update();
            assertThat(model.answer.get().orElseThrow().limits().sloRate())
                    .isEqualTo(onOverview.limits().sloRate());

            model.type("max-batch", "32");
            model.type("rate", "10x");
            Prediction answer = model.answer.get().orElseThrow();
            assertThat(answer.rate()).isEqualTo(10 * onOverview.rate());
            assertThat(answer.replicasNeeded().orElseThrow()).isGreaterThan(1);
            assertThat(answer.curve())
                    .extracting(point -> point.ttft().p95().value())
                    .isSorted()
                    .hasSizeGreaterThan(5);

            model.type("replicas", "-1");
            assertThat(model.mistake.get()).isEqualTo("Replicas: that leaves none of the 1 replica.");
        }
    }

    @Test
    void thePeakOfADayComesFromHistory() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            PlanViewModel model = of(console);
            console.play(70);
            model.base(PlanViewModel.Basis.DAY);
            assertThat(model.basisInWords()).contains("busiest five minutes");
            assertThat(model.answer.get().orElseThrow().limits().maxRate().low())
                    .isPositive();
        }
    }

    @Test
    void aServiceSendsAPoolsModelOnceAndItGivesTheSameAnswers() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            Snapshot own = console.play(70);
            Snapshot attached = Wire.read(Wire.json(FleetV1.from(own, Optional.empty())), FleetV1.class)
                    .toModel(Optional.empty(), own.slo());
            assertThat(attached.pools().get(0).fit().get())
                    .isEqualTo(own.pools().get(0).fit().get());
            assertThat(FleetV1.from(own, Optional.of(own)).pools()).isEmpty();
            assertThat(PoolV1.from(own.pools(), own.pools(), new IdMapper())
                            .get(0)
                            .fit())
                    .isEmpty();
        }
    }

    @Test
    void aPoolShowsNoRoomWhileItIsInAnIncident() {
        try (HeadlessConsole console = HeadlessConsole.ofTwoModels()) {
            PlanViewModel model = of(console);

            assertThat(console.play(8 * 150).pools())
                    .map(pool -> model.headroom(pool).equals("in an incident"))
                    .containsExactly(false, true);
        }
    }

    @Test
    void anAnswerIsMarkedAsOldUntilTheNewQuestionHasItsOwn() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            Deque<Runnable> work = new ArrayDeque<>();
            PlanViewModel model = of(console, new Background(work::add, Runnable::run));
            console.play(75);
            model.update();
            model.type("rate", "1");
            work.remove().run();
            assertThat(model.outdated.get()).isTrue();
            assertThat(model.answer.get()).isEmpty();

            work.remove().run();
            assertThat(model.outdated.get()).isFalse();
            assertThat(model.answer.get().orElseThrow().rate()).isEqualTo(1);
        }
    }

    @Test
    void theListAndTheAnswerBesideItAreOfOneMoment() throws IOException {
        try (HeadlessConsole console = new HeadlessConsole("vllm-09")) {
            Deque<Runnable> work = new ArrayDeque<>();
            PlanViewModel model = of(console, new Background(work::add, Runnable::run));
            console.play(5);
            model.update();
            work.remove().run();
            console.play(70);
            model.update();
            assertThat(PlanView.of(model.answer.get().orElseThrow()).headline()).startsWith("The data cannot answer");
            assertThat(model.headroom(model.pools.get().get(0))).isEqualTo("learning");
            work.remove().run();
            assertThat(model.headroom(model.pools.get().get(0))).isNotEqualTo("learning");
        }
    }
}

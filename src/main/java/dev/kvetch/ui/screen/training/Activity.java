package dev.kvetch.ui.screen.training;

import dev.kvetch.training.drill.Drill;
import dev.kvetch.training.drill.Score;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.lesson.Step;
import java.util.Optional;

/** What the pupil is doing. */
sealed interface Activity {
    record Idle() implements Activity {}

    record Playing(SimulatedSource.Setup setup) implements Activity {}

    /** @param asking whether the next step's question is being put, over this step's picture */
    record Learning(Lesson lesson, int step, boolean asking) implements Activity {
        Step current() {
            return lesson.steps().get(step);
        }

        Optional<Step> next() {
            return lesson.steps().stream().skip(step + 1L).findFirst();
        }

        Optional<Step.Question> question() {
            return next().flatMap(Step::question).filter(any -> asking);
        }
    }

    /** @param attempt counted from 1 */
    record Drilling(Drill drill, int attempt, Optional<Score> score) implements Activity {}
}

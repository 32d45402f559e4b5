package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.metric.Signal;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryTest {
    private static final Map<String, Double> STILL =
            Map.of("running", 4.0, "output_tokens_total", 150.0, Summary.OUTPUT_LATELY, 0.0);

    private final Summary summary = new Summary();

    private double badnessAtNextSurvey(Map<String, Double> figures) {
        summary.clear();
        figures.forEach((series, value) -> summary.add(series, Double.NaN, value, Signal.Merge.SUM));
        summary.advance(30);
        return summary.badness();
    }

    @Test
    void failingRequestsAreIllAndARareFailureIsNot() {
        assertThat(badnessAtNextSurvey(Map.of("requests_total", 2.0, "errors_total", 0.02)))
                .isLessThan(Summary.ILL);
        assertThat(badnessAtNextSurvey(Map.of("requests_total", 2.0, "errors_total", 1.0)))
                .isGreaterThan(Summary.ILL);
        assertThat(badnessAtNextSurvey(Map.of("rejections_total", 1.0))).isGreaterThan(Summary.ILL);
        assertThat(badnessAtNextSurvey(Map.of("requests_total", 0.0, "errors_total", 0.0)))
                .isZero();
    }

    @Test
    void aStallThatIsSeenTwiceTakesThePlaceOfAnyQueue() {
        double queue = badnessAtNextSurvey(Map.of("waiting", 5000.0));
        assertThat(badnessAtNextSurvey(STILL)).isBetween(Summary.ILL, queue);
        assertThat(badnessAtNextSurvey(STILL)).isGreaterThan(2 * queue);
    }

    @Test
    void aRestartBetweenTwoSurveysIsIllForAWhile() {
        assertThat(badnessAtNextSurvey(Map.of(Summary.START_TIME, 1000.0))).isZero();
        assertThat(badnessAtNextSurvey(Map.of(Summary.START_TIME, 1001.0))).isZero();
        assertThat(badnessAtNextSurvey(Map.of())).isZero();
        for (int survey = 0; survey < 4; survey++) {
            assertThat(badnessAtNextSurvey(Map.of(Summary.START_TIME, 5000.0))).isEqualTo(Summary.ILL);
        }
        assertThat(badnessAtNextSurvey(Map.of(Summary.START_TIME, 5000.0))).isZero();
    }
}

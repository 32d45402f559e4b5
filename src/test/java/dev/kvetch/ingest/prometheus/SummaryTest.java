package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.diagnosis.triage.SummaryJudge;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.SummaryFigures;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryTest {
    private static final Map<String, Double> STILL =
            Map.of("running", 4.0, "output_tokens_total", 150.0, Summary.OUTPUT_LATELY, 0.0);

    private final Summary summary = new Summary();

    private double scoreAtNextSurvey(Map<String, Double> figures) {
        summary.clear();
        figures.forEach((series, value) -> summary.add(series, Double.NaN, value, Signal.Merge.SUM));
        summary.advance(30);
        return SummaryJudge.score(summary.figures());
    }

    @Test
    void failingRequestsAreIllAndARareFailureIsNot() {
        assertThat(scoreAtNextSurvey(Map.of("requests_total", 2.0, "errors_total", 0.02)))
                .isLessThan(SummaryFigures.UNHEALTHY_SCORE);
        assertThat(scoreAtNextSurvey(Map.of("requests_total", 2.0, "errors_total", 1.0)))
                .isGreaterThan(SummaryFigures.UNHEALTHY_SCORE);
        assertThat(scoreAtNextSurvey(Map.of("rejections_total", 1.0))).isGreaterThan(SummaryFigures.UNHEALTHY_SCORE);
        assertThat(scoreAtNextSurvey(Map.of("requests_total", 0.0, "errors_total", 0.0)))
                .isZero();
    }

    @Test
    void aStallThatIsSeenTwiceTakesThePlaceOfAnyQueue() {
        double queue = scoreAtNextSurvey(Map.of("waiting", 5000.0));
        assertThat(scoreAtNextSurvey(STILL)).isBetween(SummaryFigures.UNHEALTHY_SCORE, queue);
        assertThat(scoreAtNextSurvey(STILL)).isGreaterThan(2 * queue);
    }

    @Test
    void aRestartBetweenTwoSurveysIsIllForAWhile() {
        assertThat(scoreAtNextSurvey(Map.of(Summary.START_TIME, 1000.0))).isZero();
        assertThat(scoreAtNextSurvey(Map.of(Summary.START_TIME, 1001.0))).isZero();
        assertThat(scoreAtNextSurvey(Map.of())).isZero();
        for (int survey = 0; survey < 4; survey++) {
            assertThat(scoreAtNextSurvey(Map.of(Summary.START_TIME, 5000.0))).isEqualTo(SummaryFigures.UNHEALTHY_SCORE);
        }
        assertThat(scoreAtNextSurvey(Map.of(Summary.START_TIME, 5000.0))).isZero();
    }
}

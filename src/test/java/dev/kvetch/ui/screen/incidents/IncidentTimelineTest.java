package dev.kvetch.ui.screen.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.Notes;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class IncidentTimelineTest {
    @Test
    void anIncidentThatKeepsReturningListsItsFirstAndLatestVerdictsAndCountsTheOthers() {
        Script script = new Script();
        for (int second = 0; second < 1000; second++) {
            script.after(1);
            if (second % 20 < 10) {
                script.scrape("vllm:num_requests_running 0");
            } else {
                script.fail("a");
            }
        }
        Incident incident = script.snapshot().openIncidents().get(0);
        assertThat(incident.verdicts()).hasSize(99);

        List<Notes.Line> lines =
                IncidentTimeline.of(incident, Optional.empty(), Times.UTC).lines();

        assertThat(lines).extracting(Notes.Line::text).contains("74 changes of verdict are not listed");
        assertThat(lines)
                .filteredOn(line -> line.text().startsWith("Verdict"))
                .extracting(Notes.Line::lead)
                .hasSize(25)
                .startsWith(Times.UTC.clock(incident.opened()))
                .endsWith(Times.UTC.clock(incident.verdicts().get(98).at()));
    }
}

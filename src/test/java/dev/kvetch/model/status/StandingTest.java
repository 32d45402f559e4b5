package dev.kvetch.model.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.ui.screen.Replays;
import org.junit.jupiter.api.Test;

class StandingTest {
    @Test
    void theRecoveryIsNoPartOfAnAlarm() {
        Incident incident =
                Replays.lostReplica(240, 160).snapshot().openIncidents().get(0);
        Incident.Verdict last = incident.verdicts().get(incident.verdicts().size() - 1);
        assertThat(Standing.of(incident)).isEqualTo(Standing.RECOVERING);
        assertThat(Standing.describe(incident, last)).endsWith(", recovering");
        assertThat(Standing.alarms(incident, Long.MAX_VALUE)).containsExactly(new Span(incident.opened(), last.at()));
    }
}

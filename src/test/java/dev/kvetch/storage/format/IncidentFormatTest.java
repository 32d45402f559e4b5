package dev.kvetch.storage.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.present.wording.IncidentWording;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncidentFormatTest {

    @Test
    void anIncidentWithDetailsIsReadWholeAndWrittenAgainTheSame() throws IOException {
        String stored =
                Files.readString(Fixtures.resource("formats/incident-v2.json")).strip();
        IdMapper ids = new IdMapper();
        Incident incident = FormatJson.read(stored, IncidentV1.class).toModel(ids);

        assertThat(incident.details())
                .isEqualTo(new Details(
                        "k-1",
                        new Root(Root.Kind.RANK, "a engine 2", 0, 0),
                        List.of(new Details.Effect("b", Cause.LOAD)),
                        List.of(
                                new Details.Chapter(1000, "a", Cause.KV_LEAK),
                                new Details.Chapter(5000, "a", Cause.RESTART)),
                        List.of(new Event(5000, "a", Event.Kind.RESTART, "Restarted")),
                        2,
                        true,
                        new Cost(3, 4, 5),
                        0,
                        List.of()));
        assertThat(incident.explanation().chain()).singleElement().satisfies(link -> {
            assertThat(link.before()).isEqualTo(new Fact.Figure("b", new Span(0, 500), 0.1, Fact.From.PEER));
            assertThat(link.worst()).isEqualTo(new Fact.Figure("a", new Span(2000, 2000), 0.99));
            assertThat(link.estimated()).isTrue();
        });
        assertThat(FormatJson.text(IncidentV1.from(incident, IncidentWording::sentences, ids)))
                .isEqualTo(stored);
        assertThat(ids.version()).isEqualTo(2);
    }
}

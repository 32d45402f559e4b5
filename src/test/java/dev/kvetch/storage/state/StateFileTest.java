package dev.kvetch.storage.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.incident.SavedState;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFileTest {
    private static final Set<String> TARGETS = Set.of("one", "two");
    private static final Silence SILENCE =
            Silence.planned(Set.of("a"), Set.of(), "ana", "drivers", new Span(0, Long.MAX_VALUE));

    @TempDir
    Path folder;

    private StateFile open(String site, Set<String> origins) {
        return new StateFile(folder, site, origins, IncidentWording::sentences);
    }

    private static SavedState silenced(String site) {
        return new SavedState(
                site,
                TARGETS,
                new SavedAlerts(5, List.of(), Map.of(), new AlertState(List.of(SILENCE), List.of(), Map.of())),
                List.of());
    }

    private void leave(String site) {
        try (StateFile file = open(site, TARGETS)) {
            file.save(silenced(site));
        }
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Test
    void versionOneOpensWholeAndIsWrittenBackTheSame() throws IOException {
        Path fixture = Fixtures.resource("formats/state-v1.json");
        Files.copy(fixture, folder.resolve("kept.json"));
        try (StateFile file = open("lab", Set.of())) {
            SavedState state = file.found();
            Incident incident = state.alerts().open().get(0);

            assertThat(incident.acknowledgement()).map(Response::by).hasValue("carla");
            assertThat(state.alerts().raised().get(incident.key()).acknowledged())
                    .isTrue();
            assertThat(state.alerts().state().all())
                    .singleElement()
                    .extracting(Silence::reason)
                    .isEqualTo("new drivers");
            assertThat(state.outboxes())
                    .flatMap(Outbox::waiting)
                    .map(message -> message.alert().kind())
                    .contains(Alert.Kind.OPENED, Alert.Kind.ACKNOWLEDGED);

            file.save(state);
        }
        assertThat(folder.resolve("kept.json")).hasSameTextualContentAs(fixture);
    }

    @Test
    void aSiteIsKnownAgainByItsNameOrByATargetThatItKept() {
        leave("lab");

        for (Supplier<StateFile> same : List.<Supplier<StateFile>>of(
                () -> open("lab", Set.of("three")), () -> open("", Set.of("two", "three")))) {
            try (StateFile file = same.get()) {
                assertThat(file.found()).isEqualTo(silenced("lab"));
            }
        }
        try (StateFile other = open("", Set.of("three"))) {
            assertThat(other.found().isEmpty()).isTrue();
        }
    }

    @Test
    void twoThatRunAtOnceDoNotShareOne() {
        leave("lab");
        try (StateFile first = open("lab", TARGETS);
                StateFile second = open("lab", TARGETS)) {
            second.save(SavedState.NONE);

            assertThat(first.found().isEmpty()).isFalse();
            assertThat(second.found().isEmpty()).isTrue();
        }
        try (StateFile next = open("lab", TARGETS)) {
            assertThat(next.found()).isEqualTo(silenced("lab"));
        }
    }

    @Test
    void nothingIsLeftWhenThereIsNothingToKeep() throws IOException {
        leave("lab");
        try (StateFile file = open("lab", TARGETS)) {
            file.save(SavedState.NONE);
        }
        assertThat(files()).isEmpty();
    }

    @Test
    void aDamagedFileIsSetAsideAndANewerOneIsLeftAlone() throws IOException {
        Files.writeString(folder.resolve("cut.json"), "{\"version\": 1, \"site\": \"la");
        Path newer = Files.writeString(folder.resolve("newer.json"), "{\"version\": 2}");

        try (StateFile file = open("lab", TARGETS)) {
            assertThat(file.warnings())
                    .hasSize(2)
                    .anyMatch(text -> text.contains("damaged"))
                    .anyMatch(text -> text.contains("newer Kvetch"));
        }
        assertThat(files()).containsExactlyInAnyOrder("cut.json.damaged", "newer.json");
        assertThat(newer).hasContent("{\"version\": 2}");
    }

    @Test
    void aFolderThatCannotBeWrittenIsAWarning() throws IOException {
        Path blocked = Files.writeString(folder.resolve("file"), "").resolve("state");
        try (StateFile file = new StateFile(blocked, "lab", TARGETS, IncidentWording::sentences)) {
            file.save(silenced("lab"));

            assertThat(file.warnings())
                    .singleElement()
                    .asString()
                    .contains("would not survive a restart", blocked.toString());
        }
    }
}

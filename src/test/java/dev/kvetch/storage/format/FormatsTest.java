package dev.kvetch.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class FormatsTest {
    private static final Path SWEEP = Fixtures.resource("formats/sweep-v1.json");

    @TempDir
    Path folder;

    private SweepRun sweep(String json) throws IOException {
        return SweepFile.read(Files.writeString(folder.resolve("sweep.json"), json));
    }

    private static Stream<Class<?>> withNested(Class<?> type) {
        return Stream.concat(Stream.of(type), Stream.of(type.getDeclaredClasses()));
    }

    @Test
    void everyStoredFieldHasAnExplicitNameAndNoModelType() {
        List<RecordComponent> components = Stream.concat(
                        Stream.of(StoredRecord.class.getPermittedSubclasses()),
                        Stream.of(
                                FrameV1.class,
                                SiteV1.class,
                                SweepV1.class,
                                SweepStepV1.class,
                                SweepRequestV1.class,
                                SweepSloV1.class))
                .flatMap(FormatsTest::withNested)
                .filter(Class::isRecord)
                .flatMap(type -> Stream.of(type.getRecordComponents()))
                .toList();
        assertThat(components).isNotEmpty().allSatisfy(component -> {
            assertThat(component.getAccessor().getAnnotation(JsonProperty.class))
                    .as("%s", component)
                    .isNotNull();
            assertThat(component.getGenericType().getTypeName())
                    .doesNotContainPattern("dev\\.kvetch\\.(?!storage\\.format)");
        });
    }

    @Test
    void everyIdOfVersion1StillHasItsValue() throws IllegalAccessException {
        List<Field> tables = Stream.of(IdTable.class.getDeclaredFields())
                .filter(field -> field.getType() == IdTable.class)
                .toList();
        assertThat(tables).isNotEmpty();
        for (Field field : tables) {
            IdTable<?> table = (IdTable<?>) field.get(null);
            assertThat(table.version1)
                    .as(table.noun)
                    .allMatch(id -> table.find(id).isPresent());
        }
    }

    @Test
    void theSignalsAndCausesOfVersion1AreFrozen() {
        assertThat(IdTable.SIGNAL.version1).hasSize(58);
        assertThat(IdTable.CAUSE.version1).hasSize(16);
    }

    /** Only the limit is not, since it is worked out anew from the step that broke the SLO. */
    @Test
    void everyFieldOfASweepOfVersion1IsWrittenAgain() throws IOException {
        ObjectNode released = (ObjectNode) JsonMapper.shared().readTree(SWEEP);
        ObjectNode written =
                (ObjectNode) JsonMapper.shared().readTree(SweepFile.text(SweepJudge.judge(SweepFile.read(SWEEP))));
        written.path("steps").forEach(step -> {
            ((ObjectNode) step).retain(released.at("/steps/0").propertyNames());
            ((ObjectNode) step.path("engine"))
                    .retain(released.at("/steps/0/engine").propertyNames());
        });

        assertThat(written.remove("limit").path("id"))
                .isEqualTo(released.remove("limit").path("id"));
        assertThat(written.retain(released.propertyNames()).toString()).isEqualTo(released.toString());
    }

    @Test
    void whatASweepLeavesOutIsUnknown() throws IOException {
        SweepRun run = sweep("""
                {"t": 5, "by": "Rate", "slo": {}, "later": [1], "remedies": {"later": "x", "kv-pressure": "a\\u001bb"},
                 "steps": [{"load": 2, "goodput": "many", "ttft": {"p50": 0.5}}]}""");
        assertThat(run.kind()).isEqualTo(LoadKind.RATE);
        assertThat(run.model()).isEmpty();
        assertThat(run.gpuPrice()).isEmpty();
        assertThat(run.remedies()).isEqualTo(Map.of(Cause.KV_PRESSURE, "a b"));
        SweepStep step = run.steps().get(0);
        assertThat(List.of(
                        step.goodput(),
                        step.tokenRate(),
                        step.of(Measure.E2E).mean(),
                        step.engine().waiting()))
                .allMatch(figure -> figure.isNaN());
        assertThat(step.of(Measure.TTFT)).isEqualTo(new SweepStep.Figures(Double.NaN, 0.5, Double.NaN, Double.NaN));
        assertThat(step.breaches()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{}",
                "{\"t\":1,\"by\":\"rate\",\"slo\":{}}",
                "{\"t\":1,\"by\":\"rate\",\"slo\":{},\"steps\":[{}]}"
            })
    void whatIsNoSweepIsRefused(String json) {
        assertThatThrownBy(() -> sweep(json)).hasMessageContaining("is not the JSON of a sweep");
    }

    @Test
    void aNewerSweepIsRefused() {
        assertThatThrownBy(() -> sweep("{\"version\": 3}")).hasMessageContaining("written by a newer Kvetch");
    }

    @Test
    void aPlacementIsStoredWithItsSubjectAndARoleNeedsVersion2() {
        String stored =
                Fixtures.text(Fixtures.resource("formats/subject-v2.json")).strip();
        IdMapper ids = new IdMapper();
        Subject subject = FormatJson.read(stored, SubjectV1.class).toModel(ids);
        assertThat(subject.placement())
                .isEqualTo(new Placement(
                        Role.PREFILL,
                        Optional.empty(),
                        Map.of("host", "n7", "pool", "chat"),
                        Map.of("--max-num-seqs", "64", "image", "vllm:v0.11")));
        assertThat(FormatJson.text(SubjectV1.from(subject, ids))).isEqualTo(stored);
        assertThat(ids.version()).isEqualTo(2);
    }

    @Test
    void aRecordedSiteKeepsWhatWasDeclaredOfItsTargets() {
        Declared declared = new Declared(Optional.of(Role.BOTH), Map.of("zone", "z"), Map.of("image", "v1"));
        IdMapper ids = new IdMapper();
        String line = FormatJson.text(new LineV1.SiteLine(
                1,
                "site",
                1,
                false,
                Optional.of(SiteV1.from(
                        Fixtures.SITE.withTargets(List.of(Target.parse("a:1").withDiscovered(declared))), ids))));
        assertThat(FormatJson.read(line, LineV1.SiteLine.class)
                        .site()
                        .orElseThrow()
                        .toModel(ids)
                        .targets())
                .extracting(Target::declared)
                .containsExactly(declared);
    }
}

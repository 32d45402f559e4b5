package dev.kvetch.storage.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.FrameCodec;
import dev.kvetch.storage.format.FrameV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.storage.format.LifetimeV1;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.storage.format.StoredRecord;
import dev.kvetch.storage.format.SubjectV1;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryVersionsTest {
    private static final Span ALWAYS = new Span(0, 2 * Hammer.EPOCH);
    private static final String PACKED = "history-v1-packed-states.db";

    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("history.db");
    }

    private Path copy(String fixture) throws IOException {
        return Files.copy(Fixtures.resource("formats/" + fixture), file());
    }

    private Sql connect() throws SQLException {
        return new Sql(DriverManager.getConnection("jdbc:sqlite:" + file()));
    }

    /** Where a release that knows only version 1 looks, before it opens the file. */
    private int versionInHeader() throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(file())).getInt(60);
    }

    private History writerThatAdded(Object value) {
        return new History(Optional.of(file()), Long.MAX_VALUE, false, new IdMapper(Set.of(value)));
    }

    private static List<Frame> frames(History history) {
        List<Frame> found = new ArrayList<>();
        history.frames(
                origin -> true,
                name -> true,
                ALWAYS,
                History.Detail.WHOLE,
                stored -> stored.forEach(one -> found.add(one.frame())));
        return found;
    }

    private static List<Incident> incidents(History history, OptionalLong moment) {
        return history.incidents(origin -> true, ALWAYS, moment, 100);
    }

    /** Frames, incidents, events and probes. */
    private static String counts(History history) {
        return frames(history).size() + " "
                + incidents(history, OptionalLong.empty()).size() + " "
                + history.events(origin -> true, ALWAYS, 100).size() + " "
                + history.probes(origin -> true, ALWAYS, 100).size();
    }

    private static <T extends StoredRecord> void survive(
            Sql sql, String rows, byte[] like, Class<T> type, UnaryOperator<T> throughModel) throws SQLException {
        for (byte[] body : sql.query("SELECT body FROM " + rows, row -> row.getBytes(1))) {
            // The fixtures are older than the last field of an incident.
            String stored = new String(Compression.inflate(body, like), UTF_8);
            assertThat(FormatJson.text(throughModel.apply(Compression.read(body, like, type))))
                    .isEqualTo(type == IncidentV1.class ? stored.replaceFirst("}$", ",\"rollout\":false}") : stored);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"history-v1.db", PACKED})
    void everyRowOfVersion1IsWrittenAgainByteForByte(String fixture) throws Exception {
        copy(fixture);
        IdMapper ids = new IdMapper();
        try (Sql sql = connect()) {
            byte[] first = Compression.bytes(sql.query("SELECT body FROM states ORDER BY rowid", row -> row.getBytes(1))
                    .get(0));
            survive(sql, "subjects", first, SubjectV1.class, row -> SubjectV1.from(row.toModel(ids), ids));
            survive(
                    sql,
                    "incidents UNION ALL SELECT body FROM states",
                    first,
                    IncidentV1.class,
                    row -> IncidentV1.from(row.toModel(ids), IncidentWording::sentences, ids));
            survive(
                    sql,
                    "items WHERE kind = 'event'",
                    first,
                    EventV1.class,
                    row -> EventV1.from(row.toModel(ids), ids));
            survive(
                    sql,
                    "items WHERE kind = 'probe'",
                    first,
                    ProbeV1.class,
                    row -> ProbeV1.from(row.toModel(ids), ids));
            survive(
                    sql,
                    "items WHERE kind = 'lifetime'",
                    first,
                    LifetimeV1.class,
                    row -> new LifetimeV1(
                            row.replica(), FrameV1.from(row.counted().frame(), ids)));
            var codec = new FrameCodec<>(new ColumnTable(sql), ids);
            for (byte[] block : sql.query("SELECT frames FROM blocks", row -> Compression.bytes(row.getBytes(1)))) {
                okio.Buffer again = new okio.Buffer();
                for (Frame frame : codec.read(block)) {
                    codec.write(frame, again);
                }
                assertThat(again.readByteArray()).isEqualTo(block);
            }
        }
        assertThat(ids.unknown()).isEmpty();
        assertThat(ids.version()).isEqualTo(1);
    }

    @Test
    void version2OpensWithoutWhatIsUnknown() throws IOException {
        List<Signal> renamed = List.of(Signal.STEPS, Signal.E2E, Signal.KV_USAGE);
        try (History before = History.openReadOnly(
                        Files.copy(Fixtures.resource("formats/" + PACKED), folder.resolve("before.db")));
                History history = History.open(copy("history-v2.db"), Long.MAX_VALUE)) {
            assertThat(frames(history)).isNotEmpty().zipSatisfy(frames(before), (frame, whole) -> {
                FrameV1 expected = FrameV1.from(whole, new IdMapper());
                for (Signal signal : renamed) {
                    List.of(expected.values(), expected.ranges(), expected.distributions())
                            .forEach(map -> map.remove(signal.id()));
                }
                assertThat(FrameV1.from(frame, new IdMapper())).isEqualTo(expected);
            });
            OptionalLong moment = OptionalLong.of(before.begins(origin -> true).orElseThrow() + 85_000);
            Explanation known = incidents(before, moment).get(0).explanation();
            assertThat(incidents(history, moment))
                    .singleElement()
                    .extracting(Incident::explanation)
                    .returns(Cause.UNEXPLAINED, Explanation::cause)
                    .returns(known.story(), Explanation::story)
                    .returns(known.chain(), Explanation::chain)
                    .returns(known.ruledOut(), Explanation::ruledOut);
            assertThat(history.warnings())
                    .singleElement()
                    .asString()
                    .contains("the signal \"later_steps\"", "the cause \"later_cause\"");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("before.db", "history.db");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UPDATE blocks SET frames = x'0102' WHERE subject = 1 AND minute = 29453760 | frames            | 373 1 3 1
            UPDATE subjects SET body = x'' WHERE id = 1                               | replicas and GPUs | 353 1 3 1
            INSERT INTO journal VALUES(7, 29453761, x'017f01')                        | frames            | 386 1 3 1
            INSERT INTO journal VALUES(7, 29453761, x'010101')                        | frames            | 386 1 3 1
            UPDATE incidents SET body = (SELECT body FROM subjects)                   | incidents         | 386 0 3 1
            UPDATE items SET body = 'text' WHERE kind = 'probe'                       | probes            | 386 1 3 0
            """)
    void anUnreadableRowCostsOnlyItself(String damage, String named, String left) throws Exception {
        copy("history-v1.db");
        try (Sql sql = connect()) {
            sql.execute(damage);
        }
        try (History history = History.open(file(), Long.MAX_VALUE)) {
            assertThat(counts(history)).isEqualTo(left);
            int before = frames(history).size();
            history.add("", Hammer.frame(10));
            assertThat(frames(history)).hasSize(before + 1);
            assertThat(history.warnings()).singleElement().asString().contains("cannot be read (" + named + ")");
        }
        assertThat(folder.toFile().list()).containsExactly("history.db");
    }

    @Test
    void anIncidentWhoseFirstStateIsUnreadableIsShownAtItsWorst() throws Exception {
        copy(PACKED);
        try (Sql sql = connect()) {
            sql.execute("UPDATE states SET body = x'00' WHERE rowid = 1");
        }
        try (History history = History.openReadOnly(file())) {
            assertThat(incidents(
                            history,
                            OptionalLong.of(history.begins(origin -> true).orElseThrow() + 85_000)))
                    .extracting(IncidentWording::headline)
                    .containsExactly("Overload on vllm-0: first tokens take 4.2 s, up from 64 ms");
            assertThat(history.warnings()).singleElement().asString().contains("cannot be read (incidents)");
        }
    }

    @Test
    void aHistoryStaysAtVersion1UntilANewSignalIsWritten() throws IOException {
        try (History history = writerThatAdded(Signal.SWAPPED)) {
            history.add("", Hammer.frame(0));
        }
        assertThat(versionInHeader()).isEqualTo(1);
        try (History history = writerThatAdded(Signal.RUNNING)) {
            history.add("", Hammer.frame(1));
            assertThat(frames(history)).hasSize(2).allMatch(frame -> frame.has(Signal.RUNNING));
            assertThat(versionInHeader()).isEqualTo(2);
            assertThat(history.warnings()).isEmpty();
        }
    }

    @Test
    void aNewCauseWaitsUntilNobodyElseHasTheFileOpen() throws Exception {
        try (History history =
                new History(Optional.of(copy(PACKED)), Long.MAX_VALUE, false, new IdMapper(Set.of(Cause.LOAD)))) {
            Incident stored = incidents(history, OptionalLong.empty()).get(0);
            Incident overload = new Incident(
                    stored.id(),
                    stored.sources(),
                    stored.opened(),
                    stored.closed(),
                    stored.verdicts(),
                    stored.explanation(),
                    List.of(),
                    Optional.empty(),
                    Details.none(stored.opened(), "another"));
            try (Sql other = connect()) {
                assertThat(other.number("PRAGMA user_version")).isEqualTo(1);
                history.add("", overload.opened(), overload, Optional.of(overload), IncidentWording::sentences);
                assertThat(incidents(history, OptionalLong.empty())).hasSize(1);
                assertThat(history.warnings()).singleElement().asString().contains("needs an upgrade");
                assertThat(other.number("PRAGMA user_version")).isEqualTo(1);
                assertThat(other.number("SELECT count(*) FROM incidents")).isEqualTo(1);
            }
            assertThat(incidents(history, OptionalLong.empty())).isNotEmpty();
            assertThat(history.warnings()).isEmpty();
        }
        assertThat(versionInHeader()).isEqualTo(2);
        try (Sql sql = connect()) {
            assertThat(sql.number("SELECT count(*) FROM incidents")).isEqualTo(2);
        }
    }

    @Test
    void aMigrationThatFailsUndoesThoseBeforeIt() throws Exception {
        copy(PACKED);
        List<Migration> migrations = List.of(
                new Migration(2, List.of("DELETE FROM incidents")), new Migration(3, List.of("DROP TABLE missing")));
        try (Sql sql = connect()) {
            assertThatThrownBy(() -> Migration.apply(sql, migrations, 3)).hasMessageContaining("missing");
        }
        assertThat(file()).hasSameBinaryContentAs(Fixtures.resource("formats/" + PACKED));
    }

    @Test
    void aReaderSeesTheLogOfAKilledWriterAndDoesNotFoldItIn() throws Exception {
        copy(PACKED);
        Path left = folder.resolve("left.db");
        try (Sql writer = connect()) {
            writer.execute("DELETE FROM incidents");
            Files.copy(file(), left);
            Files.copy(folder.resolve("history.db-wal"), folder.resolve("left.db-wal"));
        }
        try (History history = History.openReadOnly(left)) {
            assertThat(incidents(history, OptionalLong.empty())).isEmpty();
            assertThat(frames(history)).isNotEmpty();
        }
        assertThat(left).hasSameBinaryContentAs(Fixtures.resource("formats/" + PACKED));
    }

    @Test
    void anotherProgramsDatabaseIsSetAsideOnlyByAWriter() throws Exception {
        try (Sql sql = connect()) {
            sql.execute("CREATE TABLE other(x)");
        }
        try (History history = History.openReadOnly(file())) {
            assertThat(frames(history)).isEmpty();
            assertThat(history.failure().orElseThrow()).contains("is not a history");
        }
        assertThat(folder.toFile().list()).containsExactly("history.db");
        try (History history = History.open(file(), Long.MAX_VALUE)) {
            assertThat(frames(history)).isEmpty();
            assertThat(history.warnings()).singleElement().asString().contains("is kept as");
        }
    }
}

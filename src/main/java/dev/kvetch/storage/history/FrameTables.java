package dev.kvetch.storage.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.FrameCodec;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.SubjectV1;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongPredicate;

/**
 * Frames on disk. Those of the last moments go into the journal, one row for all subjects, which is cheap to commit
 * twice a second. Once a minute is over they become a compressed block and a roll-up for each subject.
 */
final class FrameTables {
    static final long MINUTE = 60_000;
    /** Another run's journal that is this many minutes old was left by a process that died. */
    private static final int ABANDONED_MINUTES = 3;

    record Pending(String origin, Subject subject, Frame frame) {}

    /** One description of a replica or a GPU. A new one is stored whenever it changes. */
    record Stamp(long id, String origin, String name, long first, long last) {
        /** {@code last} lags by what is still in the journal. */
        boolean mayHave(Span span) {
            return first <= span.to() && last + 7 * MINUTE > span.from();
        }
    }

    private record Known(Subject subject, long id) {}

    private final Sql sql;
    private final IdMapper ids;
    private final Omissions omissions;
    private final FrameCodec<SQLException> codec;
    private final Map<List<String>, Known> written = new HashMap<>();
    private final Map<Long, Subject> described = new HashMap<>();
    private final Map<String, Subject> firstOfModel = new HashMap<>();

    FrameTables(Sql sql, IdMapper ids, Omissions omissions) {
        this.sql = sql;
        this.ids = ids;
        this.omissions = omissions;
        this.codec = new FrameCodec<>(new ColumnTable(sql), ids);
    }

    void append(long run, List<Pending> frames) throws SQLException {
        Map<Long, okio.Buffer> byMinute = new TreeMap<>();
        okio.Buffer one = new okio.Buffer();
        for (Pending pending : frames) {
            okio.Buffer row = byMinute.computeIfAbsent(
                    Math.floorDiv(pending.frame().time(), MINUTE), minute -> new okio.Buffer());
            codec.write(pending.frame(), one);
            FrameCodec.varint(row, idOf(pending));
            FrameCodec.varint(row, one.size());
            row.write(one, one.size());
        }
        for (Map.Entry<Long, okio.Buffer> row : byMinute.entrySet()) {
            sql.update(
                    "INSERT INTO journal VALUES(?, ?, ?)",
                    run,
                    row.getKey(),
                    row.getValue().readByteArray());
        }
    }

    /** Turns this run's other minutes, and what dead runs left, into blocks. */
    void compact(long run, long minute) throws SQLException {
        for (long[] due : sql.query(
                "SELECT DISTINCT run, minute FROM journal WHERE (run = ? AND minute != ?) OR abs(minute - ?) >= ?",
                row -> new long[] {row.getLong(1), row.getLong(2)},
                run,
                minute,
                Math.abs(minute),
                minute < 0 ? Integer.MAX_VALUE : ABANDONED_MINUTES)) {
            Map<Long, List<ByteBuffer>> blocks = journal(due[0], due[1], id -> true);
            Set<Long> redescribed = sharingAName(blocks.keySet());
            for (Map.Entry<Long, List<ByteBuffer>> block : blocks.entrySet()) {
                byte[] bytes = joined(block.getValue());
                List<Frame> frames = decode(() -> bytes);
                if (frames.isEmpty()) {
                    continue;
                }

                sql.update("INSERT INTO blocks VALUES(?, ?, ?)", block.getKey(), due[1], Compression.of(bytes));
                Stretch whole = new Stretch(block.getKey(), due[1], frames);
                for (Stretch part : redescribed.contains(block.getKey()) ? whole.betweenGaps() : List.of(whole)) {
                    sql.update(
                            "INSERT INTO rollups VALUES(?, ?, ?)",
                            block.getKey(),
                            due[1],
                            encode(Frame.over(part.frames())));
                }
                sql.update(
                        "UPDATE subjects SET first = min(first, ?), last = max(last, ?) WHERE id = ?",
                        frames.get(0).time(),
                        frames.get(frames.size() - 1).time(),
                        block.getKey());
            }
            sql.update("INSERT OR IGNORE INTO hours VALUES(?)", due[1] / 60);
            HourTables.forget(sql, due[1] / 60, due[1] / 60);
            sql.update("DELETE FROM journal WHERE run = ? AND minute = ?", due[0], due[1]);
        }
        // Replicas come and go, and these must not grow for ever.
        if (described.size() > 5000) {
            described.clear();
            firstOfModel.clear();
        }
        if (written.size() > 20_000) {
            written.clear();
        }
    }

    private Set<Long> sharingAName(Set<Long> ids) throws SQLException {
        return Set.copyOf(sql.query(
                "SELECT id FROM (SELECT id, count(*) OVER (PARTITION BY origin, name) AS same FROM subjects WHERE id IN (SELECT value FROM json_each(?))) WHERE same > 1",
                row -> row.getLong(1),
                ids.toString()));
    }

    List<Stamp> stamps() throws SQLException {
        return sql.query(
                "SELECT id, origin, name, first, last FROM subjects ORDER BY id",
                row -> new Stamp(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5)));
    }

    /** What the journal holds for these subjects within the span, by subject: a list of bytes for each minute of each run. */
    Map<Long, List<byte[]>> recent(Set<Long> subjects, Span span) throws SQLException {
        Map<Long, List<byte[]>> found = new HashMap<>();
        for (long[] open : sql.query(
                "SELECT DISTINCT run, minute FROM journal WHERE minute BETWEEN ? AND ?",
                row -> new long[] {row.getLong(1), row.getLong(2)},
                span.from() / MINUTE,
                span.to() / MINUTE)) {
            journal(open[0], open[1], subjects::contains)
                    .forEach((subject, parts) -> found.computeIfAbsent(subject, id -> new ArrayList<>())
                            .add(joined(parts)));
        }
        return found;
    }

    /** One replica's or GPU's frames in time order. Where two consoles watched it at once, one's are left out. */
    List<Observation> read(List<Stamp> stamps, Span span, History.Detail detail, Map<Long, List<byte[]>> recent)
            throws SQLException {
        List<Stretch> detailed = new ArrayList<>();
        List<Stretch> stretches = new ArrayList<>();
        for (Stamp stamp : stamps) {
            if (describe(stamp.id()).isEmpty()) {
                continue;
            }
            Object[] range = {stamp.id(), span.from() / MINUTE, span.to() / MINUTE};
            String where = " WHERE subject = ?1 AND minute BETWEEN ?2 AND ?3";
            if (detail == History.Detail.WHOLE) {
                detailed.addAll(sql.query(
                        "SELECT minute, frames FROM blocks" + where,
                        row -> new Stretch(
                                stamp.id(), row.getLong(1), decode(() -> Compression.bytes(row.getBytes(2)))),
                        range));
            }
            String only = switch (detail) {
                case WHOLE -> " AND minute NOT IN (SELECT minute FROM blocks" + where + ")";
                case HOURLY -> " AND minute % 60 < 10";
                default -> "";
            };
            String sums = detail == History.Detail.RUNS
                    ? "SELECT 60 * hour, frames FROM runs WHERE subject = ?1 AND hour BETWEEN ?2 / 60 AND ?3 / 60"
                    : "SELECT minute, frames FROM rollups" + where + only;
            stretches.addAll(sql.query(
                    sums, row -> new Stretch(stamp.id(), row.getLong(1), decode(() -> row.getBytes(2))), range));
            for (byte[] bytes : recent.getOrDefault(stamp.id(), List.of())) {
                List<Frame> frames = decode(() -> bytes);
                if (!frames.isEmpty()) {
                    detailed.add(new Stretch(stamp.id(), frames.get(0).time() / MINUTE, frames));
                }
            }
        }
        Stretch.apart(detailed).forEach(part -> stretches.add(detail == History.Detail.WHOLE ? part : part.rolledUp()));
        List<Observation> found = new ArrayList<>();
        for (Stretch stretch : Stretch.withoutOverlaps(stretches)) {
            describe(stretch.subject())
                    .ifPresent(subject -> stretch.frames().stream()
                            .filter(frame -> span.holds(frame.time()))
                            .forEach(frame -> found.add(new Observation(subject, frame))));
        }
        found.sort(Comparator.comparingLong(observation -> observation.frame().time()));
        return found;
    }

    /** Empty when its row cannot be read. */
    Optional<Subject> describe(long id) throws SQLException {
        if (!described.containsKey(id)) {
            omissions
                    .decode(
                            "replicas and GPUs",
                            () -> sql.query(
                                            "SELECT body FROM subjects WHERE id = ?",
                                            row -> Compression.read(row.getBytes(1), SubjectV1.class)
                                                    .toModel(ids),
                                            id)
                                    .get(0))
                    .ifPresent(subject -> described.put(
                            id, subject.sharingWith(firstOfModel.computeIfAbsent(subject.model(), model -> subject))));
        }
        return Optional.ofNullable(described.get(id));
    }

    byte[] encode(Frame frame) throws SQLException {
        okio.Buffer bytes = new okio.Buffer();
        codec.write(frame, bytes);
        return bytes.readByteArray();
    }

    /** None when they cannot be read. */
    private List<Frame> decode(Omissions.Decoding<byte[]> bytes) throws SQLException {
        return omissions.decode("frames", () -> codec.read(bytes.get())).orElse(List.of());
    }

    /** The frames stay in their rows, since a copy of a large fleet's minute would enlarge the heap for good. */
    private Map<Long, List<ByteBuffer>> journal(long run, long minute, LongPredicate wanted) throws SQLException {
        Map<Long, List<ByteBuffer>> gathered = new HashMap<>();
        for (byte[] row : sql.query(
                "SELECT frames FROM journal WHERE run = ? AND minute = ? ORDER BY rowid",
                found -> found.getBytes(1),
                run,
                minute)) {
            omissions.decode("frames", () -> {
                for (ByteBuffer in = ByteBuffer.wrap(row); in.hasRemaining(); ) {
                    long subject = FrameCodec.varint(in);
                    int length = (int) FrameCodec.varint(in);
                    if (wanted.test(subject)) {
                        gathered.computeIfAbsent(subject, id -> new ArrayList<>())
                                .add(in.slice(in.position(), length));
                    }
                    in.position(in.position() + length);
                }
                return true;
            });
        }
        return gathered;
    }

    private static byte[] joined(List<ByteBuffer> parts) {
        ByteBuffer whole = ByteBuffer.allocate(
                parts.stream().mapToInt(ByteBuffer::remaining).sum());
        parts.forEach(whole::put);
        return whole.array();
    }

    private long idOf(Pending pending) throws SQLException {
        List<String> key = List.of(pending.origin(), pending.subject().name());
        Known known = written.get(key);
        if (known == null || !known.subject().equals(pending.subject())) {
            byte[] text =
                    FormatJson.text(SubjectV1.from(pending.subject(), ids)).getBytes(UTF_8);
            long digest = UUID.nameUUIDFromBytes(text).getLeastSignificantBits();
            long time = pending.frame().time();
            // The same digest means the same body, so setting it changes only a row that was damaged.
            sql.update(
                    "INSERT INTO subjects(origin, name, digest, first, last, body) VALUES(?1, ?2, ?3, ?4, ?4, ?5) ON CONFLICT DO UPDATE SET first = min(first, ?4), last = max(last, ?4), body = ?5",
                    key.get(0),
                    key.get(1),
                    digest,
                    time,
                    Compression.of(text));
            known = new Known(
                    pending.subject(),
                    sql.number(
                            "SELECT id FROM subjects WHERE origin = ? AND name = ? AND digest = ?",
                            key.get(0),
                            key.get(1),
                            digest));
            written.put(key, known);
        }
        return known.id();
    }
}

package dev.kvetch.storage.history;

import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.storage.format.StoredRecord;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/** Incidents, with what was said about each as it went on, and the things that happen at an instant. */
final class LogTables {
    /** @param seen when it closed, or was last known to be open */
    private record Row(long id, long run, long seen, Incident incident) {
        Span span() {
            return new Span(incident.opened() - 1, seen);
        }
    }

    private static final int MOST_REMEMBERED = 600;
    /** Another Kvetch that saw an incident so lately is still running. */
    private static final long STILL_WATCHED_MILLIS = 20_000;

    private final Sql sql;
    private final IdMapper ids;
    private final Omissions omissions;
    private final Map<List<Long>, Incident> closed = new HashMap<>();

    LogTables(Sql sql, IdMapper ids, Omissions omissions) {
        this.sql = sql;
        this.ids = ids;
        this.omissions = omissions;
    }

    /** @param state as it stands at this moment, where {@code atWorst} is as it will be remembered */
    void note(long run, String origin, long time, Incident atWorst, Optional<Incident> state, Wording wording)
            throws SQLException {
        takeOver(run, atWorst);
        // One that is closed can still get a note.
        closed.values().removeIf(known -> known.key().equals(atWorst.key()));
        sql.update(
                "INSERT INTO incidents(run, number, origin, opened, seen, body) VALUES(?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET seen = ?5, body = ?6",
                run,
                atWorst.id(),
                origin,
                atWorst.opened(),
                atWorst.closed().orElse(time),
                Compression.of(IncidentV1.from(atWorst, wording, ids)));
        if (state.isPresent()) {
            long id = sql.number("SELECT id FROM incidents WHERE run = ? AND number = ?", run, atWorst.id());
            sql.update(
                    "INSERT INTO states VALUES(?, ?, ?)",
                    id,
                    time,
                    Compression.of(IncidentV1.from(state.get(), wording, ids), firstState(id)));
        }
    }

    /** An incident that goes on after a restart keeps its row, and with that its earlier states. */
    private void takeOver(long run, Incident incident) throws SQLException {
        for (long[] key : sql.query(
                "SELECT id, run, seen FROM incidents WHERE opened = ? AND run != ?",
                row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)},
                incident.opened(),
                run)) {
            if (atWorst(key[0], key[1], key[2]).map(Incident::key).equals(Optional.of(incident.key()))) {
                sql.update(
                        "UPDATE OR IGNORE incidents SET run = ?, number = ? WHERE id = ?", run, incident.id(), key[0]);
            }
        }
    }

    void stillOpen(long run, int number, long time) throws SQLException {
        sql.update("UPDATE incidents SET seen = ? WHERE run = ? AND number = ?", time, run, number);
    }

    /**
     * Those that touch the span, oldest first. One that was open at {@code moment} is given as it stood then. Other runs'
     * have negative ids, and end where their run last saw them, unless it still runs.
     */
    List<Incident> incidents(long run, Predicate<String> origins, Span span, OptionalLong moment, int most)
            throws SQLException {
        List<Row> rows = new ArrayList<>();
        List<long[]> wanted = sql.query(
                "SELECT id, run, seen, origin FROM incidents WHERE opened <= ? AND seen >= ? ORDER BY opened DESC",
                row -> origins.test(row.getString(4))
                        ? new long[] {row.getLong(1), row.getLong(2), row.getLong(3)}
                        : new long[0],
                span.to(),
                span.from() - 2000);
        for (long[] key : wanted.stream()
                .filter(key -> key.length > 0)
                .limit(most)
                .sorted(Comparator.comparing((long[] key) -> key[1] != run).thenComparingLong(key -> key[0]))
                .toList()) {
            atWorst(key[0], key[1], key[2])
                    .map(incident -> new Row(key[0], key[1], key[2], incident))
                    .filter(row -> rows.stream().noneMatch(other -> repeats(row, other)))
                    .ifPresent(rows::add);
        }
        List<Incident> found = new ArrayList<>();
        for (Row row : rows) {
            int id = row.run() == run ? row.incident().id() : (int) -row.id();
            boolean unfinished = row.incident().open();
            boolean isWatched =
                    row.run() == run || Math.abs(System.currentTimeMillis() - row.seen()) < STILL_WATCHED_MILLIS;
            boolean openThen = moment.isPresent()
                    && moment.getAsLong() >= row.incident().opened()
                    && moment.getAsLong() < row.seen() + (unfinished ? 3000 : 0);
            if (openThen) {
                found.add(stateAt(row, moment.getAsLong()).as(id, OptionalLong.empty()));
            } else if (!unfinished || (isWatched && moment.isEmpty())) {
                found.add(row.incident().as(id, row.incident().closed()));
            } else if (isWatched) {
                found.add(row.incident().as(id, OptionalLong.of(row.seen())));
            } else {
                found.add(row.incident().cutOff(id, row.seen()));
            }
        }
        found.sort(Comparator.comparingLong(Incident::opened));
        return found;
    }

    void add(String kind, String origin, long time, StoredRecord item) throws SQLException {
        sql.update("INSERT INTO items VALUES(?, ?, ?, ?)", kind, origin, time, Compression.of(item));
    }

    /** The newest {@code most} of the span, oldest first. */
    <T> List<T> items(String kind, Function<byte[], T> unpack, Predicate<String> origins, Span span, int most)
            throws SQLException {
        List<T> found = new ArrayList<>();
        sql.query(
                "SELECT origin, body FROM items WHERE kind = ? AND t > ? AND t <= ? ORDER BY t DESC, rowid DESC",
                row -> found.size() < most
                        && origins.test(row.getString(1))
                        && omissions
                                .decode(kind + "s", () -> found.add(unpack.apply(row.getBytes(2))))
                                .isPresent(),
                kind,
                span.from(),
                span.to());
        Collections.reverse(found);
        return found;
    }

    /** The later states are packed against it, which makes them a quarter of the size. Empty before there is one, or if it cannot be read. */
    private byte[] firstState(long incident) throws SQLException {
        return sql
                .query(
                        "SELECT body FROM states WHERE rowid = (SELECT min(rowid) FROM states WHERE incident = ?)",
                        found -> omissions.decode("incidents", () -> Compression.bytes(found.getBytes(1))),
                        incident)
                .stream()
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(new byte[0]);
    }

    /** One that is closed seldom changes, and panning asks for the same hundreds again and again. */
    private Optional<Incident> atWorst(long id, long run, long seen) throws SQLException {
        Incident known = closed.get(List.of(id, run, seen));
        if (known != null) {
            return Optional.of(known);
        }
        Optional<Incident> read = sql
                .query("SELECT body FROM incidents WHERE id = ?", found -> incident(found.getBytes(1), new byte[0]), id)
                .stream()
                .flatMap(Optional::stream)
                .findFirst();
        if (closed.size() >= MOST_REMEMBERED) {
            closed.clear();
        }
        read.filter(incident -> !incident.open()).ifPresent(incident -> closed.put(List.of(id, run, seen), incident));
        return read;
    }

    /** A row is upgraded here and never in the file, since later states are packed against the first one's bytes. */
    private Optional<Incident> incident(byte[] packed, byte[] like) throws SQLException {
        return omissions.decode(
                "incidents",
                () -> Compression.read(packed, like, IncidentV1.class).toModel(ids));
    }

    private Incident stateAt(Row row, long moment) throws SQLException {
        byte[] first = firstState(row.id());
        return sql
                .query(
                        "SELECT body FROM states WHERE incident = ?1 ORDER BY t > ?2, abs(t - ?2) LIMIT 1",
                        found -> incident(found.getBytes(1), first),
                        row.id(),
                        moment)
                .stream()
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(row.incident());
    }

    /** Two consoles that watch one fleet both store its incidents. */
    private static boolean repeats(Row one, Row other) {
        return one.run() != other.run()
                && one.span().overlaps(other.span())
                && one.incident().repeats(other.incident());
    }
}

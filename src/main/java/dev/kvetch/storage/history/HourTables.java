package dev.kvetch.storage.history;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Each replica's hours, as runs of its minutes, so that a month can be read in a moment. They hold nothing that the
 * minutes lack. So they are no part of the format: a release that does not know them loses nothing, and an hour that is
 * missing here is read from its minutes.
 */
final class HourTables {
    static final long HOUR = 60 * FrameTables.MINUTE;

    /** By then the journals of processes that died have become minutes too. */
    private static final int SETTLED_MINUTES = 5;

    /** A history that has no hours yet catches up a little each minute. */
    private static final int HOURS_AT_ONCE = 3;

    private final Sql sql;
    private final FrameTables frames;

    HourTables(Sql sql, FrameTables frames) {
        this.sql = sql;
        this.frames = frames;
    }

    static void create(Sql sql) throws SQLException {
        sql.execute("CREATE TABLE IF NOT EXISTS summed_hours(hour INTEGER PRIMARY KEY)");
        sql.execute(
                "CREATE TABLE IF NOT EXISTS runs(subject INTEGER NOT NULL, hour INTEGER NOT NULL, frames BLOB NOT NULL)");
        sql.execute("CREATE INDEX IF NOT EXISTS runs_by_time ON runs(subject, hour)");
    }

    /** For hours whose minutes have changed. */
    static void forget(Sql sql, long firstHour, long lastHour) throws SQLException {
        if (sql.update("DELETE FROM summed_hours WHERE hour BETWEEN ? AND ?", firstHour, lastHour) > 0) {
            sql.update(
                    "DELETE FROM runs WHERE subject IN (SELECT id FROM subjects) AND hour BETWEEN ? AND ?",
                    firstHour,
                    lastHour);
        }
    }

    /** The newest first, since they are asked for most. */
    void sumUp(long minute) throws SQLException {
        for (long hour : sql.query(
                "SELECT hour FROM hours WHERE hour < ? AND hour NOT IN (SELECT hour FROM summed_hours) ORDER BY hour DESC LIMIT ?",
                row -> row.getLong(1),
                (minute - SETTLED_MINUTES) / 60,
                HOURS_AT_ONCE)) {
            Span span = new Span(hour * HOUR - 1, (hour + 1) * HOUR - 1);
            for (List<FrameTables.Stamp> stamps : frames.stamps().stream()
                    .filter(stamp -> stamp.mayHave(span))
                    .collect(Collectors.groupingBy(stamp -> List.of(stamp.origin(), stamp.name())))
                    .values()) {
                sumUp(stamps, hour, span);
            }
            sql.update("INSERT INTO summed_hours VALUES(?)", hour);
        }
    }

    /** A replica's descriptions are read together, so that no run of one reaches over a run of another. */
    private void sumUp(List<FrameTables.Stamp> stamps, long hour, Span span) throws SQLException {
        Map<Subject, Long> ids = new HashMap<>();
        for (FrameTables.Stamp stamp : stamps) {
            frames.describe(stamp.id()).ifPresent(subject -> ids.put(subject, stamp.id()));
        }
        if (ids.keySet().stream().anyMatch(subject -> subject.device().isPresent())) {
            return;
        }
        for (Observation run : Runs.of(frames.read(stamps, span, History.Detail.MINUTES, Map.of()), time -> 0, true)) {
            sql.update(
                    "INSERT INTO runs VALUES(?, ?, ?)",
                    requireNonNull(ids.get(run.subject())),
                    hour,
                    frames.encode(run.frame()));
        }
    }

    /** An older release may have removed the minutes of an hour, and a file that is only read may have no such tables. */
    Set<Long> summed() throws SQLException {
        return sql.number("SELECT count(*) FROM sqlite_schema WHERE name = 'runs_by_time'") == 0
                ? Set.of()
                : Set.copyOf(sql.query(
                        "SELECT hour FROM summed_hours WHERE hour IN (SELECT hour FROM hours)", row -> row.getLong(1)));
    }
}

package dev.kvetch.history;

import java.sql.SQLException;

/** Removes what is too old, and then the oldest detail while the file is over its cap. */
final class Retention {
    private static final long DAY_MINUTES = 24 * 60;
    private static final int DAYS_KEPT = 30;
    /** A post-mortem needs whole frames from ten minutes before an incident, and for its first hour. */
    private static final String AROUND_AN_INCIDENT =
            "EXISTS (SELECT 1 FROM incidents WHERE minute BETWEEN opened / 60000 - 10 AND min(seen / 60000 + 2, opened / 60000 + 60))";

    private Retention() {}

    /** Ages count hours and days that have data too, so that a clock that leaps ahead erases nothing. */
    static void apply(Sql sql, long now, long capBytes) throws SQLException {
        long minute = now / FrameTables.MINUTE;
        long wholeFrom = Math.min(
                minute - DAY_MINUTES, 60 * sql.number("SELECT hour FROM hours ORDER BY hour DESC LIMIT 1 OFFSET 23"));
        delete(sql, "blocks", wholeFrom, " AND NOT " + AROUND_AN_INCIDENT);
        forget(
                sql,
                Math.min(
                        minute - DAYS_KEPT * DAY_MINUTES,
                        DAY_MINUTES
                                * sql.number(
                                        "SELECT DISTINCT hour / 24 FROM hours ORDER BY 1 DESC LIMIT 1 OFFSET ?",
                                        DAYS_KEPT - 1)));
        while (usedBytes(sql) > capBytes) {
            long oldestBlock = oldest(sql, "blocks");
            long oldestRollUp = oldest(sql, "rollups");
            // The last hour keeps its detail for as long as anything older can go.
            if (oldestBlock > 0 && (oldestBlock < minute - 60 || oldestRollUp >= oldestBlock)) {
                delete(sql, "blocks", oldestBlock + 10, "");
            } else if (oldestRollUp > 0) {
                forget(sql, oldestRollUp + 10);
            } else {
                break;
            }
        }
    }

    private static void forget(Sql sql, long beforeMinute) throws SQLException {
        long before = beforeMinute * FrameTables.MINUTE;
        delete(sql, "blocks", beforeMinute, "");
        delete(sql, "rollups", beforeMinute, "");
        sql.update("DELETE FROM states WHERE incident IN (SELECT id FROM incidents WHERE seen < ?)", before);
        sql.update("DELETE FROM incidents WHERE seen < ?", before);
        sql.update("DELETE FROM items WHERE t < ?", before);
        sql.update("DELETE FROM hours WHERE hour < ?", beforeMinute / 60);
        // A console that is still open may hold a subject's number, so one goes only when it is long silent.
        sql.update(
                "DELETE FROM subjects WHERE last < min(?, (SELECT max(last) FROM subjects) - ?) AND id < (SELECT max(id) FROM subjects)",
                before,
                DAYS_KEPT * DAY_MINUTES * FrameTables.MINUTE);
    }

    /** Naming every subject lets SQLite use the index. */
    private static void delete(Sql sql, String table, long beforeMinute, String more) throws SQLException {
        sql.update(
                "DELETE FROM " + table + " WHERE subject IN (SELECT id FROM subjects) AND minute < ?" + more,
                beforeMinute);
    }

    private static long oldest(Sql sql, String table) throws SQLException {
        return sql.number(
                "SELECT min((SELECT min(minute) FROM " + table + " WHERE subject = subjects.id)) FROM subjects");
    }

    private static long usedBytes(Sql sql) throws SQLException {
        return (sql.number("PRAGMA page_count") - sql.number("PRAGMA freelist_count")) * sql.number("PRAGMA page_size");
    }
}

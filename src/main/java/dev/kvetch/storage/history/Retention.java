package dev.kvetch.storage.history;

import java.sql.SQLException;

/** Removes what is too old, and then the oldest detail while the file is over its cap. */
final class Retention {
    private static final long DAY_MINUTES = 24 * 60;
    private static final int DAYS_KEPT = 30;
    /** A post-mortem needs whole frames from ten minutes before an incident, and for its first hour. */
    private static final String AROUND_INCIDENTS =
            "SELECT opened / 60000 - 10, min(seen / 60000 + 2, opened / 60000 + 60) FROM incidents WHERE opened / 60000 - 10 < ? AND opened / 60000 + 60 >= ? ORDER BY opened";

    private static final long AGED_EVERY_MINUTES = 10;

    /** What is older has been looked at. Looking again at all that incidents keep would cost more each day. */
    private long agedUpTo;

    void apply(Sql sql, long now, long capBytes) throws SQLException {
        long minute = now / FrameTables.MINUTE;
        age(sql, minute);
        while (usedBytes(sql) > capBytes) {
            long oldestBlock = oldest(sql, "blocks");
            long oldestRollUp = oldest(sql, "rollups");
            // The last hour keeps its detail for as long as anything older can go.
            if (oldestBlock > 0 && (oldestBlock < minute - 60 || oldestRollUp >= oldestBlock)) {
                delete(sql, "blocks", 0, oldestBlock + 10);
            } else if (oldestRollUp > 0) {
                forget(sql, oldestRollUp + 10);
            } else {
                break;
            }
        }
    }

    /** Ages count hours and days that have data too, so that a clock that leaps ahead erases nothing. */
    private void age(Sql sql, long minute) throws SQLException {
        long wholeFrom = Math.min(
                minute - DAY_MINUTES, 60 * sql.number("SELECT hour FROM hours ORDER BY hour DESC LIMIT 1 OFFSET 23"));
        if (Math.abs(wholeFrom - agedUpTo) < AGED_EVERY_MINUTES) {
            return;
        }
        long from = wholeFrom < agedUpTo ? 0 : agedUpTo;
        for (long[] kept :
                sql.query(AROUND_INCIDENTS, row -> new long[] {row.getLong(1), row.getLong(2)}, wholeFrom, from)) {
            delete(sql, "blocks", from, kept[0]);
            from = Math.max(from, kept[1] + 1);
        }
        delete(sql, "blocks", from, wholeFrom);
        forget(
                sql,
                Math.min(
                        minute - DAYS_KEPT * DAY_MINUTES,
                        DAY_MINUTES
                                * sql.number(
                                        "SELECT DISTINCT hour / 24 FROM hours ORDER BY 1 DESC LIMIT 1 OFFSET ?",
                                        DAYS_KEPT - 1)));
        agedUpTo = wholeFrom;
    }

    private static void forget(Sql sql, long beforeMinute) throws SQLException {
        long before = beforeMinute * FrameTables.MINUTE;
        delete(sql, "blocks", 0, beforeMinute);
        delete(sql, "rollups", 0, beforeMinute);
        HourTables.forget(sql, 0, (beforeMinute - 1) / 60);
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
    private static void delete(Sql sql, String table, long fromMinute, long beforeMinute) throws SQLException {
        if (fromMinute < beforeMinute) {
            sql.update(
                    "DELETE FROM " + table
                            + " WHERE subject IN (SELECT id FROM subjects) AND minute >= ? AND minute < ?",
                    fromMinute,
                    beforeMinute);
        }
    }

    private static long oldest(Sql sql, String table) throws SQLException {
        return sql.number(
                "SELECT min((SELECT min(minute) FROM " + table + " WHERE subject = subjects.id)) FROM subjects");
    }

    private static long usedBytes(Sql sql) throws SQLException {
        return (sql.number("PRAGMA page_count") - sql.number("PRAGMA freelist_count")) * sql.number("PRAGMA page_size");
    }
}

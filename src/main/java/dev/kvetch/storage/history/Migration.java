package dev.kvetch.storage.history;

import java.sql.SQLException;
import java.util.List;

/** The statements that bring a history from the version before to {@code version}. */
record Migration(int version, List<String> statements) {
    /** "KVCH", which tells our files from other SQLite files. */
    static final int APPLICATION = 0x4B564348;

    private static final String SCHEMA = """
PRAGMA application_id = %d;
CREATE TABLE subjects(id INTEGER PRIMARY KEY, origin TEXT NOT NULL, name TEXT NOT NULL, digest INTEGER NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE(origin, name, digest));
CREATE TABLE columns(id INTEGER PRIMARY KEY, signal TEXT NOT NULL, bounds TEXT NOT NULL, UNIQUE(signal, bounds));
CREATE TABLE journal(run INTEGER NOT NULL, minute INTEGER NOT NULL, frames BLOB NOT NULL);
CREATE TABLE blocks(subject INTEGER NOT NULL, minute INTEGER NOT NULL, frames BLOB NOT NULL);
CREATE INDEX blocks_by_time ON blocks(subject, minute);
CREATE TABLE rollups(subject INTEGER NOT NULL, minute INTEGER NOT NULL, frames BLOB NOT NULL);
CREATE INDEX rollups_by_time ON rollups(subject, minute);
CREATE TABLE hours(hour INTEGER PRIMARY KEY);
CREATE TABLE incidents(id INTEGER PRIMARY KEY, run INTEGER NOT NULL, number INTEGER NOT NULL, origin TEXT NOT NULL, opened INTEGER NOT NULL, seen INTEGER NOT NULL, body BLOB NOT NULL, UNIQUE(run, number));
CREATE TABLE states(incident INTEGER NOT NULL, t INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX states_by_time ON states(incident, t);
CREATE TABLE items(kind TEXT NOT NULL, origin TEXT NOT NULL, t INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX items_by_time ON items(kind, t)
""".formatted(APPLICATION);

    /** In order. A file stays at the oldest version that can hold its rows, so that its user can go back a release. */
    static final List<Migration> ALL = List.of(
            new Migration(1, List.of(SCHEMA.split(";", -1))),
            // The tables stay as they are. Their rows may now hold ids and formats that version 1 does not know.
            new Migration(2, List.of()));

    static final int NEWEST = ALL.get(ALL.size() - 1).version();

    /** Runs those that the file lacks, up to {@code target}, in one transaction. After a failure, close the connection. */
    static void apply(Sql sql, List<Migration> migrations, int target) throws SQLException {
        sql.execute("BEGIN IMMEDIATE");
        long current = sql.number("PRAGMA user_version");
        for (Migration migration : migrations) {
            if (migration.version > current && migration.version <= target) {
                for (String statement : migration.statements) {
                    sql.execute(statement);
                }
                sql.execute("PRAGMA user_version = " + migration.version);
            }
        }
        sql.execute("COMMIT");
    }
}

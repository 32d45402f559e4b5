package dev.kvetch.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kvetch.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/** The file of history. It is opened when needed and again after any failure, and no failure leaves this class. */
final class Database implements AutoCloseable {
    static final int VERSION = 1;
    /** "KVCH", which tells our files from other SQLite files. */
    private static final int APPLICATION = 0x4B564348;

    private static final int VERSION_OFFSET = 60;
    private static final String SCHEMA = """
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
""";

    /** All that is cached about one connection, so that it goes when that does. */
    record Tables(Sql sql, FrameTables frames, LogTables log) {}

    interface Work<T> {
        T on(Tables tables) throws SQLException;
    }

    private final Optional<Path> file;
    private @Nullable Tables tables;
    private boolean closed;
    private boolean tooNew;
    private volatile String setAside = "";
    private volatile String trouble = "";

    /** @param file empty for a scratch database, which SQLite removes when it is closed or the process dies */
    Database(Optional<Path> file) {
        this.file = file;
    }

    List<String> warnings() {
        return Stream.of(setAside, trouble).filter(text -> !text.isEmpty()).toList();
    }

    /** In one transaction. False when it could not be done. */
    boolean write(Work<?> work) {
        boolean done = read(
                open -> {
                    open.sql().execute("BEGIN IMMEDIATE");
                    work.on(open);
                    open.sql().execute("COMMIT");
                    return true;
                },
                false);
        trouble = done ? "" : trouble;
        return done;
    }

    synchronized <T> T read(Work<T> work, T otherwise) {
        for (int attempt = 0; attempt < 2 && !closed && !tooNew; attempt++) {
            try {
                if (tables == null) {
                    tables = open();
                }
                return work.on(tables);
            } catch (SQLException | IOException | Damaged | LinkageError failure) {
                disconnect();
                if (!isDamage(failure) || !setAside()) {
                    trouble = tooNew
                            ? trouble
                            : "History is not being saved: " + reason(failure) + ". Monitoring goes on.";
                    break;
                }
            }
        }
        return otherwise;
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private Tables open() throws SQLException, IOException {
        if (file.isPresent()) {
            Files.createDirectories(requireNonNull(file.get().toAbsolutePath().getParent()));
            // Even opening it could fold its write-ahead log in, so the header is read by hand first.
            refuseNewer(Files.isRegularFile(file.get()) ? versionInHeader(file.get()) : 0);
        }
        Sql sql = new Sql(org.sqlite.JDBC.createConnection(
                "jdbc:sqlite:"
                        + file.map(path -> path.toAbsolutePath().toUri().toString())
                                .orElse("file:"),
                new Properties()));
        try {
            sql.execute("PRAGMA busy_timeout = 8000");
            refuseNewer(sql.number("PRAGMA user_version"));
            if (sql.number("SELECT count(*) FROM sqlite_schema") > 0
                    && sql.number("PRAGMA application_id") != APPLICATION) {
                throw new Damaged("it is another program's database");
            }
            useWriteAheadLog(sql);
            if (sql.number("PRAGMA user_version") == 0) {
                create(sql);
            }
            return new Tables(sql, new FrameTables(sql), new LogTables(sql));
        } catch (SQLException | IOException | Damaged failure) {
            sql.close();
            throw failure;
        }
    }

    /** A commit then survives the process being killed, without waiting for the disk. */
    private static void useWriteAheadLog(Sql sql) throws SQLException {
        // SQLite does not wait for this one lock, which two consoles that start together both want.
        for (int attempt = 0; ; attempt++) {
            try {
                sql.execute("PRAGMA journal_mode = WAL");
                break;
            } catch (SQLException busy) {
                if (attempt == 50 || (busy.getErrorCode() & 0xFF) != SQLiteErrorCode.SQLITE_BUSY.code) {
                    throw busy;
                }
                LockSupport.parkNanos(40_000_000);
            }
        }
        sql.execute("PRAGMA synchronous = NORMAL");
        sql.execute("PRAGMA journal_size_limit = 16000000");
    }

    private static void create(Sql sql) throws SQLException {
        sql.execute("BEGIN IMMEDIATE");
        if (sql.number("PRAGMA user_version") == 0) {
            for (String statement : SCHEMA.split(";", -1)) {
                sql.execute(statement);
            }
            sql.execute("PRAGMA application_id = " + APPLICATION);
            sql.execute("PRAGMA user_version = " + VERSION);
        }
        sql.execute("COMMIT");
    }

    private static int versionInHeader(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] header = in.readNBytes(VERSION_OFFSET + 4);
            return header.length == VERSION_OFFSET + 4 && new String(header, 0, 15, UTF_8).equals("SQLite format 3")
                    ? ByteBuffer.wrap(header).getInt(VERSION_OFFSET)
                    : 0;
        }
    }

    private void refuseNewer(long version) throws IOException {
        if (version > VERSION) {
            tooNew = true;
            trouble = "History is off: " + file.orElseThrow()
                    + " was written by a newer Kvetch, and is left untouched. Use that version, or move the file.";
            throw new IOException(trouble);
        }
    }

    private boolean setAside() {
        if (file.isEmpty()) {
            return false;
        }
        Path damaged = Path.of(file.get() + ".damaged-" + System.currentTimeMillis());
        try {
            for (String part : List.of("-wal", "-shm", "")) {
                if (Files.exists(Path.of(file.get() + part))) {
                    Files.move(Path.of(file.get() + part), Path.of(damaged + part));
                }
            }
            setAside = "The history was damaged. It is kept as " + damaged + ", and a new one has begun.";
            return true;
        } catch (IOException stuck) {
            return false;
        }
    }

    private void disconnect() {
        try {
            if (tables != null) {
                tables.sql().close();
            }
        } catch (SQLException alreadyBroken) {
            // Closing rolls back what was begun, and there is nothing more to do.
        } finally {
            tables = null;
        }
    }

    private static boolean isDamage(Throwable failure) {
        return failure instanceof Damaged
                || (failure instanceof SQLException sql
                        && List.of(SQLiteErrorCode.SQLITE_CORRUPT.code, SQLiteErrorCode.SQLITE_NOTADB.code)
                                .contains(sql.getErrorCode() & 0xFF));
    }

    private String reason(Throwable failure) {
        String where = file.map(Path::toString).orElse("the folder for temporary files");
        int code = failure instanceof SQLException sql ? sql.getErrorCode() & 0xFF : 0;
        if (code == SQLiteErrorCode.SQLITE_FULL.code || code == SQLiteErrorCode.SQLITE_IOERR.code) {
            return "the disk of " + where + " is full or failing";
        }
        if (code == SQLiteErrorCode.SQLITE_READONLY.code
                || code == SQLiteErrorCode.SQLITE_CANTOPEN.code
                || failure instanceof IOException) {
            return where + " cannot be written";
        }
        return code == SQLiteErrorCode.SQLITE_BUSY.code
                ? "another program holds " + where + " locked"
                : where + ": " + Text.line(String.valueOf(failure.getMessage()), 160);
    }
}

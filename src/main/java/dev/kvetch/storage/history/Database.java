package dev.kvetch.storage.history;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.text.Text;
import dev.kvetch.storage.format.IdMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/** The file of history. It is opened when needed and again after any failure, and no failure leaves this class. */
final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    /** All that is cached about one connection, so that it goes when that does. */
    record Tables(Sql sql, long version, FrameTables frames, LogTables log) {
        HourTables hours() {
            return new HourTables(sql, frames);
        }
    }

    interface Work<T> {
        T on(Tables tables) throws SQLException, IOException;
    }

    private final Optional<Path> file;
    private final boolean readOnly;
    private final IdMapper ids;
    private final Omissions omissions;
    private @Nullable Tables tables;
    private boolean closed;
    private boolean tooNew;
    private volatile String setAside = "";
    private volatile String trouble = "";

    /**
     * @param file empty for a scratch database, which SQLite removes when it is closed or the process dies
     * @param readOnly whether the file is never to be created, changed or renamed
     */
    Database(Optional<Path> file, boolean readOnly, IdMapper ids) {
        this.file = file;
        this.readOnly = readOnly;
        this.ids = ids;
        this.omissions = new Omissions(ids);
    }

    Optional<String> failure() {
        return Optional.of(trouble).filter(text -> !text.isEmpty());
    }

    List<String> warnings() {
        return Stream.of(setAside, trouble, omissions.warning().orElse(""))
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** In one transaction, which is run again after an upgrade if it needs one. False when it could not be done. */
    boolean write(Work<?> work) {
        boolean done = !readOnly && read(open -> commit(open, work) || commit(upgrade(), work), false);
        trouble = done ? "" : trouble;
        return done;
    }

    synchronized <T> T read(Work<T> work, T otherwise) {
        for (int attempt = 0; attempt < 2 && !closed && !tooNew; attempt++) {
            try {
                if (tables == null) {
                    if (readOnly && Files.notExists(file.orElseThrow())) {
                        return otherwise;
                    }
                    tables = open();
                    LOG.debug(
                            "Opened {}, of version {}",
                            file.map(Path::toString).orElse("a scratch history"),
                            tables.version());
                }
                if (tables.version() == 0) {
                    // The file is empty, and a reader creates no tables.
                    disconnect();
                    return otherwise;
                }
                return work.on(tables);
            } catch (SQLException | IOException | LinkageError failure) {
                LOG.debug("History failed: {}", reason(failure));
                disconnect();
                if (readOnly || !isDamage(failure) || !setAside()) {
                    trouble = tooNew ? trouble : describe(failure);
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

    /** False, with nothing written, when the file's version is too old for what the work wrote. */
    private boolean commit(Tables open, Work<?> work) throws SQLException, IOException {
        open.sql().execute("BEGIN IMMEDIATE");
        work.on(open);
        boolean fits = file.isEmpty() || ids.version() <= open.version();
        open.sql().execute(fits ? "COMMIT" : "ROLLBACK");
        return fits;
    }

    /** An older Kvetch looks at the version only as it opens the file, so nobody else may have it open meanwhile. */
    private Tables upgrade() throws SQLException, IOException {
        disconnect();
        try (Sql alone = connect("")) {
            // Every open connection holds a shared lock, even while it is idle.
            alone.execute("PRAGMA busy_timeout = 0");
            alone.execute("PRAGMA locking_mode = EXCLUSIVE");
            Migration.apply(alone, Migration.ALL, ids.version());
            LOG.debug("Upgraded the history to version {}", ids.version());
        } catch (SQLException failure) {
            if (code(failure) == SQLiteErrorCode.SQLITE_BUSY.code) {
                throw new SQLException(
                        "it needs an upgrade, which waits until every other Kvetch has closed it", failure);
            }
            throw failure;
        }
        tables = open();
        return tables;
    }

    private Tables open() throws SQLException, IOException {
        if (file.isPresent()) {
            Files.createDirectories(requireNonNull(file.get().toAbsolutePath().getParent()));
            refuseNewer(versionInHeader());
        }
        Sql sql = connect(readOnly ? readerMode() : "");
        try {
            sql.execute("PRAGMA busy_timeout = 8000");
            sql.execute("PRAGMA query_only = " + readOnly);
            refuseNewer(sql.number("PRAGMA user_version"));
            if (sql.number("SELECT count(*) FROM sqlite_schema") > 0
                    && sql.number("PRAGMA application_id") != Migration.APPLICATION) {
                throw new SQLException("it is another program's database", "", SQLiteErrorCode.SQLITE_NOTADB.code);
            }
            if (!readOnly) {
                useWriteAheadLog(sql);
                if (sql.number("PRAGMA user_version") == 0) {
                    Migration.apply(sql, Migration.ALL, 1);
                }
                HourTables.create(sql);
            }
            return new Tables(
                    sql,
                    sql.number("PRAGMA user_version"),
                    new FrameTables(sql, ids, omissions),
                    new LogTables(sql, ids, omissions));
        } catch (SQLException | IOException failure) {
            sql.close();
            throw failure;
        }
    }

    private Sql connect(String query) throws SQLException {
        String uri = file.map(path -> path.toAbsolutePath().toUri().toString()).orElse("file:");
        return new Sql(org.sqlite.JDBC.createConnection("jdbc:sqlite:" + uri + query, new Properties()));
    }

    /**
     * A connection that may write folds a log that it finds into the file. One that may not leaves an empty log behind
     * where it found none.
     */
    private String readerMode() {
        boolean hasLog = Stream.of("-wal", "-journal").anyMatch(log -> Files.exists(Path.of(file.orElseThrow() + log)));
        return hasLog ? "?mode=ro" : "?mode=rw";
    }

    /** A commit then survives the process being killed, without waiting for the disk. */
    private static void useWriteAheadLog(Sql sql) throws SQLException {
        // SQLite does not wait for this one lock, which two consoles that start together both want.
        for (int attempt = 0; ; attempt++) {
            try {
                sql.execute("PRAGMA journal_mode = WAL");
                break;
            } catch (SQLException busy) {
                if (attempt == 50 || code(busy) != SQLiteErrorCode.SQLITE_BUSY.code) {
                    throw busy;
                }
                LockSupport.parkNanos(40_000_000);
            }
        }
        sql.execute("PRAGMA synchronous = NORMAL");
        sql.execute("PRAGMA journal_size_limit = 16000000");
    }

    /**
     * An ordinary connection could fold a newer file's write-ahead log in. Reading the bytes by hand would release the
     * locks of this process's other connections.
     */
    private long versionInHeader() {
        try (Sql header = connect("?mode=ro&immutable=1")) {
            return header.number("PRAGMA user_version");
        } catch (SQLException missingOrDamaged) {
            return 0;
        }
    }

    private void refuseNewer(long version) throws IOException {
        if (version > Migration.NEWEST) {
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
            LOG.debug("Moved the damaged history to {}", damaged);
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

    private static int code(Throwable failure) {
        return failure instanceof SQLException sql ? sql.getErrorCode() & 0xFF : 0;
    }

    private static boolean isDamage(Throwable failure) {
        return code(failure) == SQLiteErrorCode.SQLITE_CORRUPT.code
                || code(failure) == SQLiteErrorCode.SQLITE_NOTADB.code;
    }

    private String describe(Throwable failure) {
        return readOnly
                ? "History cannot be read: " + reason(failure) + ". It is left untouched."
                : "History is not being saved: " + reason(failure) + ". Monitoring goes on.";
    }

    private String reason(Throwable failure) {
        String where = file.map(Path::toString).orElse("the folder for temporary files");
        int code = code(failure);
        if (isDamage(failure)) {
            return where + " is damaged, or is not a history";
        }
        if (code == SQLiteErrorCode.SQLITE_FULL.code || code == SQLiteErrorCode.SQLITE_IOERR.code) {
            return "the disk of " + where + " is full or failing";
        }
        if (code == SQLiteErrorCode.SQLITE_READONLY.code
                || code == SQLiteErrorCode.SQLITE_CANTOPEN.code
                || failure instanceof IOException) {
            return where + (readOnly ? " cannot be opened" : " cannot be written");
        }
        return code == SQLiteErrorCode.SQLITE_BUSY.code
                ? "another program holds " + where + " locked"
                : where + ": " + Text.line(String.valueOf(failure.getMessage()), 160);
    }
}

package dev.kvetch.storage.history;

import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.FrameV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.LifetimeV1;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.storage.format.StoredRecord;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The past, in SQLite. Adding to it never blocks or fails: a thread of its own commits twice a second, and trouble with
 * the disk becomes a warning. Each thing has an origin, which stands for the address that it came from. Thread-safe.
 */
public final class History implements AutoCloseable {
    private static final long COMMIT_MILLIS = 500;
    private static final int RETRY_ROUNDS = 10;
    /** What waits while the disk fails. More is dropped. */
    private static final int MOST_WAITING = 20_000;

    private static final long PRUNE_MILLIS = 600_000;

    public enum Detail {
        /** Every frame, or the roll-up of a minute whose frames have been removed. */
        WHOLE,
        MINUTES,
        /** The first ten roll-ups of each hour. */
        HOURLY,
        /** Each hour as a few runs of its minutes. Only hours that have been summed up have them. */
        RUNS
    }

    private final Database database;
    private final IdMapper ids;
    private final Retention retention = new Retention();
    private final long capBytes;
    private final long run = new SecureRandom().nextLong();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread writer = new Thread(task, "kvetch-history");
        writer.setDaemon(true);
        return writer;
    });
    private final Object committing = new Object();
    private final List<FrameTables.Pending> frames = new ArrayList<>();
    private final List<Database.Work<?>> writes = new ArrayList<>();
    private long compactedMinute = Long.MIN_VALUE;
    private long pruned;
    private int roundsToSkip;

    History(Optional<Path> file, long capBytes, boolean readOnly, IdMapper ids) {
        this.database = new Database(file, readOnly, ids);
        this.ids = ids;
        this.capBytes = capBytes;
        thread.execute(() -> database.write(tables -> true));
        var unused = thread.scheduleWithFixedDelay(
                () -> {
                    if (roundsToSkip-- <= 0) {
                        roundsToSkip = commit() ? 0 : RETRY_ROUNDS;
                    }
                },
                COMMIT_MILLIS,
                COMMIT_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    public static History open(Path file, long capBytes) {
        return new History(Optional.of(file), capBytes, false, new IdMapper());
    }

    /** The file is never created, upgraded, written or set aside. One that is missing holds nothing. */
    public static History openReadOnly(Path file) {
        return new History(Optional.of(file), Long.MAX_VALUE, true, new IdMapper());
    }

    /** Gone when it is closed. With no cap, nothing in it ever ages. */
    public static History scratch(OptionalLong capBytes) {
        return new History(Optional.empty(), capBytes.orElse(Long.MAX_VALUE), false, new IdMapper());
    }

    /** Why the file cannot be used at all. */
    public Optional<String> failure() {
        return database.failure();
    }

    /** Any failure, and what has had to be left out of the answers so far. */
    public List<String> warnings() {
        return database.warnings();
    }

    public synchronized void add(String origin, Observation observation) {
        if (frames.size() < MOST_WAITING) {
            frames.add(new FrameTables.Pending(origin, observation.subject(), observation.frame()));
        }
        observation
                .lifetime()
                .ifPresent(counted -> add(
                        "lifetime",
                        origin,
                        counted.time(),
                        () -> new LifetimeV1(observation.replica(), FrameV1.from(counted, ids))));
    }

    public void add(String origin, Event event) {
        add("event", origin, event.time(), () -> EventV1.from(event, ids));
    }

    public void add(String origin, ProbeRun run) {
        ProbeRun timings = run.withoutText();
        add("probe", origin, run.finding().time(), () -> ProbeV1.from(timings, ids));
    }

    /** @param state as it stands at this moment, while it is open */
    public void add(String origin, long time, Incident atWorst, Optional<Incident> state, Wording wording) {
        later(tables -> {
            tables.log().note(run, origin, time, atWorst, state, wording);
            return true;
        });
    }

    public void stillOpen(Incident incident, long time) {
        later(tables -> {
            tables.log().stillOpen(run, incident.id(), time);
            return true;
        });
    }

    /** For a caller that adds faster than real time: commits on this thread when much is waiting. */
    public void keepUp() {
        if (waiting() > 2000) {
            commit();
        }
    }

    /** Gives each replica's or GPU's frames in turn, so that a fleet's are never all in memory. */
    public void frames(
            Predicate<String> origins,
            Predicate<String> names,
            Span span,
            Detail detail,
            Consumer<List<Observation>> each) {
        FrameQuery shelf = frameQuery(origins, names, span);
        shelf.names().forEach(name -> shelf.read(name, span, detail, each));
    }

    /** For several queries about each of them, all within the span. */
    public FrameQuery frameQuery(Predicate<String> origins, Predicate<String> names, Span span) {
        commit();
        return new FrameQuery(
                database,
                stamps(origins).stream()
                        .filter(stamp -> names.test(stamp.name()) && stamp.mayHave(span))
                        .toList(),
                span);
    }

    /** The replicas and GPUs that may have frames in the span, each as it was last described. */
    public List<Subject> subjects(Predicate<String> origins, Span span) {
        commit();
        Map<List<String>, FrameTables.Stamp> newest = new LinkedHashMap<>();
        stamps(origins).stream()
                .filter(stamp -> stamp.mayHave(span))
                .forEach(stamp -> newest.merge(
                        List.of(stamp.origin(), stamp.name()),
                        stamp,
                        (one, other) -> one.last() > other.last() ? one : other));
        return newest.values().stream()
                .flatMap(stamp ->
                        database.read(tables -> tables.frames().describe(stamp.id()).stream(), Stream.<Subject>empty()))
                .toList();
    }

    /** Each way in which a replica or GPU that may have frames in the span was described, the latest last. */
    public List<Subject> descriptions(Predicate<String> origins, Span span) {
        commit();
        return stamps(origins).stream()
                .filter(stamp -> stamp.mayHave(span))
                .sorted(Comparator.comparingLong(FrameTables.Stamp::last))
                .flatMap(stamp ->
                        database.read(tables -> tables.frames().describe(stamp.id()).stream(), Stream.<Subject>empty()))
                .toList();
    }

    /** When the oldest frame ends; empty when there is none. */
    public OptionalLong begins(Predicate<String> origins) {
        commit();
        return stamps(origins).stream().mapToLong(FrameTables.Stamp::first).min();
    }

    /** The newest {@code most} that touch the span, oldest first. One that was open at {@code moment} is given as it stood then. */
    public List<Incident> incidents(Predicate<String> origins, Span span, OptionalLong moment, int most) {
        commit();
        return database.read(tables -> tables.log().incidents(run, origins, span, moment, most), List.of());
    }

    public List<Event> events(Predicate<String> origins, Span span, int most) {
        return items("event", body -> Compression.read(body, EventV1.class).toModel(ids), origins, span, most);
    }

    public List<ProbeRun> probes(Predicate<String> origins, Span span, int most) {
        return items("probe", body -> Compression.read(body, ProbeV1.class).toModel(ids), origins, span, most);
    }

    public List<LifetimeV1> lifetimes(Predicate<String> origins, Span span) {
        return items(
                "lifetime", body -> Compression.read(body, LifetimeV1.class).checked(), origins, span, 10_000);
    }

    @Override
    public void close() {
        thread.shutdown();
        commit();
        // No minute is numbered -1, so all of this run's become blocks.
        database.read(
                tables -> tables.sql().number("SELECT count(*) FROM journal WHERE run = ?", run) > 0
                        && database.write(open -> {
                            open.frames().compact(run, -1);
                            return true;
                        }),
                false);
        database.close();
    }

    private List<FrameTables.Stamp> stamps(Predicate<String> origins) {
        return database.read(tables -> tables.frames().stamps(), List.<FrameTables.Stamp>of()).stream()
                .filter(stamp -> origins.test(stamp.origin()))
                .toList();
    }

    private <T> List<T> items(String kind, Function<byte[], T> unpack, Predicate<String> origins, Span span, int most) {
        commit();
        return database.read(tables -> tables.log().items(kind, unpack, origins, span, most), List.of());
    }

    private void add(String kind, String origin, long time, Supplier<StoredRecord> item) {
        later(tables -> {
            tables.log().add(kind, origin, time, item.get());
            return true;
        });
    }

    private synchronized void later(Database.Work<?> write) {
        if (writes.size() < MOST_WAITING) {
            writes.add(write);
        }
    }

    private synchronized int waiting() {
        return frames.size() + writes.size();
    }

    /** What could not be written stays, for the next attempt. */
    private boolean commit() {
        synchronized (committing) {
            List<FrameTables.Pending> someFrames;
            List<Database.Work<?>> someWrites;
            synchronized (this) {
                someFrames = List.copyOf(frames);
                someWrites = List.copyOf(writes);
            }
            if (someFrames.isEmpty() && someWrites.isEmpty()) {
                return true;
            }
            boolean done = database.write(tables -> {
                tables.frames().append(run, someFrames);
                for (Database.Work<?> write : someWrites) {
                    write.on(tables);
                }
                return someFrames.isEmpty()
                        || tidy(
                                tables,
                                someFrames.get(someFrames.size() - 1).frame().time());
            });
            if (done) {
                synchronized (this) {
                    frames.subList(0, someFrames.size()).clear();
                    writes.subList(0, someWrites.size()).clear();
                }
            }
            return done;
        }
    }

    /** Goes by the frames' own time, a little after each minute's end, when its stragglers are in. */
    private boolean tidy(Database.Tables tables, long now) throws SQLException {
        long minute = now / FrameTables.MINUTE;
        if (minute != compactedMinute && (now % FrameTables.MINUTE > 3000 || Math.abs(minute - compactedMinute) > 1)) {
            compactedMinute = minute;
            tables.frames().compact(run, minute);
            tables.hours().sumUp(minute);
            if (capBytes < Long.MAX_VALUE && Math.abs(now - pruned) >= PRUNE_MILLIS) {
                pruned = now;
                retention.apply(tables.sql(), now, capBytes);
            }
        }
        return true;
    }
}

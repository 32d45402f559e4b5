package dev.kvetch.runtime.query;

import dev.kvetch.capacity.review.Witnessed;
import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Preferences;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.storage.history.History;
import dev.kvetch.storage.recording.RecordingWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One site's part of a history, or all of one that a recording was read into. Its readers block. Thread-safe. */
public final class SiteHistory implements HistoryReader, AutoCloseable {
    private static final long SCRATCH_CAP = 200_000_000;
    private static final double ENOUGH_COVERED_SHARE = 0.95;

    public final History database;
    private final boolean wholeFile;

    private volatile Site site;
    private volatile Map<String, String> origins = Map.of();
    private volatile Set<String> originSet = Set.of();
    private volatile boolean simulated;
    private volatile long latest;
    private volatile RemotePast remote = RemotePast.NONE;
    private volatile List<String> remoteWarnings = List.of();
    private volatile List<String> omissions = List.of();
    private volatile Duration step = Duration.ZERO;

    private SiteHistory(History database, Site site, boolean wholeFile, boolean simulated) {
        this.database = database;
        this.site = site;
        this.wholeFile = wholeFile;
        this.simulated = simulated;
        adopt(site);
    }

    public static SiteHistory of(Home home, Site site) {
        return new SiteHistory(History.open(file(home), Preferences.historyCap(home)), site, false, false);
    }

    /** It leaves the file exactly as it is. A site with no targets stands for all of history. */
    public static SiteHistory readOnly(Home home, Site site) {
        return new SiteHistory(
                History.openReadOnly(file(home)), site, site.targets().isEmpty(), false);
    }

    private static Path file(Home home) {
        return home.data().resolve("history.db");
    }

    /** For a simulated fleet, or a console that is to leave nothing behind. */
    public static SiteHistory scratch(Site site, boolean simulated) {
        return new SiteHistory(History.scratch(OptionalLong.of(SCRATCH_CAP)), site, true, simulated);
    }

    public static SiteHistory ofRecording(Site site) {
        return new SiteHistory(History.scratch(OptionalLong.empty()), site, true, false);
    }

    public Site site() {
        return site;
    }

    public boolean simulated() {
        return simulated;
    }

    @Override
    public Snapshot at(Scope scope, Span span, boolean preferIncident) {
        HistorySnapshot view = new HistorySnapshot(this, scope, span);
        return view.snapshot(preferIncident ? view.height().orElse(span.to()) : span.to());
    }

    @Override
    public Snapshot at(Scope scope, Span span, long moment) {
        return new HistorySnapshot(this, scope, span).snapshot(moment);
    }

    @Override
    public List<Readings> trend(Scope scope, Span span) {
        return new HistorySnapshot(this, scope, span).trend();
    }

    @Override
    public GpuTrends gpuTrends(Span span) {
        return HistoryGpus.read(this, span);
    }

    @Override
    public boolean isEmpty(Span span) {
        List<Observation> found = new ArrayList<>();
        frames(name -> true, span.widened(0, 60_000), History.Detail.MINUTES, stored -> found.add(stored.get(0)));
        return found.isEmpty() && incidents(span, 1).isEmpty();
    }

    @Override
    public List<Incident> incidents(Span span, int most) {
        return database.incidents(this::holds, span, OptionalLong.empty(), most);
    }

    @Override
    public List<Event> events(Span span) {
        return database.events(this::holds, span, 2000);
    }

    @Override
    public List<ProbeRun> probes(Span span, int most) {
        return database.probes(this::holds, span, 20 * most).stream()
                .filter(run -> !run.sides().isEmpty())
                .toList();
    }

    /** @param trendOfEach whether each replica gets a trend of its own, beside the fleet's */
    public Report report(Span span, boolean trendOfEach) {
        return new Reporter(this, span).report(trendOfEach);
    }

    /** Where history lacks a part of the span and the site's Prometheus holds it, that is read instead. */
    @Override
    public Review review(Span span, boolean byPeriod, DoubleConsumer progress) {
        // Nobody who asks for the SLO's period asks about the time before Kvetch first watched.
        long begins = byPeriod ? begins().orElse(span.from()) - 1 : span.from();
        Span known = span.holds(begins + 1) ? new Span(begins, span.to()) : span;
        boolean mayAsk = site.targets().stream().anyMatch(Target::isPrometheus);
        Review own = new HistoryCapacity(this, known).review(byPeriod, mayAsk ? share -> {} : progress);
        return own.coverage().share() * known.length().toMillis()
                        >= ENOUGH_COVERED_SHARE * span.length().toMillis()
                ? own
                : Witnessed.addTo(remote.review(site, span, byPeriod, progress, own), own);
    }

    @Override
    public List<Pool> pools(Span span) {
        return new HistoryCapacity(this, span).pools();
    }

    /** A neutral name for each target, host and pod in the span. */
    public Aliases aliases(Span span) {
        return new HistoryExport(this, span).aliases();
    }

    /** Writes the span as a recording that gives the same verdicts. */
    public void writeRecording(Span span, Aliases aliases, Path file) {
        AtomicFile.write(file, out -> {
            try (RecordingWriter writer = new RecordingWriter(out, RecordingWriter.gzips(file), aliases)) {
                new HistoryExport(this, span).write(writer::write);
            }
        });
    }

    public OptionalLong begins() {
        return database.begins(this::holds);
    }

    /** Why the history cannot be used at all. */
    public Optional<String> failure() {
        return database.failure();
    }

    public List<String> warnings() {
        return Stream.concat(database.warnings().stream(), remoteWarnings.stream())
                .toList();
    }

    /** From then on, a trend has this where nothing is stored. */
    public void fillFrom(RemotePast past) {
        remote = past;
    }

    RemotePast remote() {
        return remote;
    }

    void remoteWarned(List<String> warnings) {
        remoteWarnings = warnings;
    }

    /** Whatever writes to it must have stopped. */
    @Override
    public void close() {

        database.close();
    }

    /** The time of the newest thing that it has seen in this run. */
    long latest() {
        return latest;
    }

    public void advanceTo(long time) {
        latest = time;
    }

    public void markSimulated(boolean isSimulated) {
        simulated = isSimulated;
    }

    /** What was left out when its recording was read. */
    public List<String> omissions() {
        return omissions;
    }

    public void omitted(List<String> warnings) {
        omissions = warnings;
    }

    /** The time from one frame to the next where most were left out on purpose; otherwise zero. */
    Duration step() {
        return step;
    }

    public void thinnedTo(Duration every) {
        step = every;
    }

    public void adopt(Site newSite) {
        origins = newSite.targets().stream()
                .collect(Collectors.toMap(Target::name, Target::originDigest, (one, other) -> one));
        originSet = Set.copyOf(origins.values());
        site = newSite;
    }

    /** What concerns the whole site, such as a note, goes with its first target. */
    public String origin(String target) {
        return wholeFile
                ? ""
                : Optional.ofNullable(origins.get(target))
                        .or(() -> site.targets().stream().findFirst().map(first -> origins.get(first.name())))
                        .orElse("");
    }

    public boolean isScratch() {
        return wholeFile;
    }

    boolean holds(String origin) {
        return wholeFile || originSet.contains(origin);
    }

    void frames(Predicate<String> names, Span span, History.Detail detail, Consumer<List<Observation>> each) {
        database.frames(this::holds, names, span, detail, each);
    }
}

package dev.kvetch.ingest.frames;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.Discovery;
import dev.kvetch.ingest.exposition.ExpositionParser;
import dev.kvetch.ingest.exposition.HostedModels;
import dev.kvetch.ingest.exposition.Samples;
import dev.kvetch.ingest.exposition.Series;
import dev.kvetch.ingest.exposition.TooManySeriesException;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.StoredLabels;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Device;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows one address: whether it answers, what it is, and the replicas and GPUs behind it. */
public final class TargetTracker {
    /** A replica that an answering address has left out for this long has been removed, not lost. */
    private static final long FORGET_MILLIS = 60_000;

    private static final Problem CUT_OFF = new Problem(
            Problem.Kind.UNREACHABLE,
            "its answer was cut off in the middle of a line",
            "Check the server's log, and any proxy in between.");

    public final String name;
    private final Profiles profiles;
    private final LayoutCache shared;

    private final ExpositionParser parser;
    private final Increases series = new Increases();
    private final Map<Layout.Key, ReplicaTracker> replicas = new LinkedHashMap<>();
    private final Map<String, GpuTracker> gpus = new LinkedHashMap<>();
    private final Attempts attempts = new Attempts();
    private String host;
    private Target.Hardware hardware = Target.Hardware.UNKNOWN;
    private Declared declared = Declared.NOTHING;
    private StoredLabels stored = StoredLabels.NONE;
    /** The last frame of each replica whose past was forgotten, by its name. */
    private final Map<String, Frame> forgotten = new HashMap<>();

    private List<Series> laidOut = List.of();
    private Layout layout = Layout.EMPTY;
    private Optional<HostedModels> hosted = Optional.empty();
    private Optional<Profile> recognised = Optional.empty();
    private Optional<Problem> problem = Optional.empty();

    private int completeLength;

    private final DoubtfulScrapes doubtful = new DoubtfulScrapes();
    private boolean changedLayout;
    private boolean failedBefore;
    private String foundBy = "";
    private String discoveryMethod = "";
    private int malformedNow;
    private long malformedEver;

    /** A recording gives only the name, which is host:port unless the user chose one. */
    TargetTracker(String name, LayoutCache shared) {
        this.name = name;
        this.profiles = shared.profiles;
        this.shared = shared;

        this.parser = shared.newParser();
        this.host = name.replaceFirst("^\\w+://", "")
                .replaceFirst(":\\d+(/.*)?$", "")
                .replaceAll("[\\[\\]]", "");
    }

    void describe(Target target) {
        host = target.host();
        hardware = target.hardware();
        foundBy = target.foundBy();
        declared = target.declared();
        stored = target.stored();
    }

    String host() {
        return host;
    }

    Declared declared() {
        return declared;
    }

    public StoredLabels stored() {
        return stored;
    }

    Optional<Frame> forgotten(String replica) {
        return Optional.ofNullable(forgotten.get(replica));
    }

    Target.Hardware hardware() {
        return hardware;
    }

    public Collection<ReplicaTracker> replicas() {
        return replicas.values();
    }

    public Collection<GpuTracker> gpus() {
        return gpus.values();
    }

    public Optional<Problem> problem() {
        return problem;
    }

    /** The engine or exporter, when it is known by its metrics or by its signature. */
    public Optional<Profile> recognised() {
        return recognised;
    }

    Increases series() {
        return series;
    }

    boolean isCurrent(ReplicaTracker replica) {
        for (Layout.Key key : layout.replicas().keySet()) {
            if (replica.equals(replicas.get(key))) {
                return true;
            }
        }
        return false;
    }

    /** The usual milliseconds between attempts. A recording does not say, so it is learnt. */
    public long cadence(Duration configured) {
        return attempts.cadence(configured);
    }

    /** A scrape may use its whole time-out and then back off, so only a longer silence is overdue. A target that is read through Prometheus is overdue as soon as Prometheus fails. */
    void checkOverdue(long now, Duration interval, Predicate<String> fails) {
        attempts.checkOverdue(now, interval, foundBy, fails);
    }

    public Optional<Reading.Missing> whyNoValues() {
        if (problem.isPresent()) {
            boolean up = problem.get().kind() == Problem.Kind.NO_METRICS;
            return Optional.of(new Reading.Missing(
                    up ? Reading.Reason.NOT_EXPOSED : Reading.Reason.UNREACHABLE,
                    problem.get().message()));
        }
        return attempts.whyNoValues();
    }

    public TargetStatus status() {
        List<String> warnings = new ArrayList<>();
        if (malformedNow > 0 && problem.isEmpty()) {
            warnings.add("Skipped " + Text.count(malformedNow, "malformed line") + ".");
        }
        if (layout.replicas().size() == Layout.MAX_SUBJECTS || layout.gpus().size() == Layout.MAX_SUBJECTS) {
            warnings.add("Only the first " + Layout.MAX_SUBJECTS + " replicas or GPUs at this address are read.");
        }
        doubtful.warning().ifPresent(warnings::add);
        if (problem.filter(found -> found.kind() != Problem.Kind.NO_METRICS).isEmpty()) {
            hosted.ifPresent(models -> warnings.addAll(PageProblems.warnings(models, recognised)));
        }
        replicas.values().forEach(replica -> warnings.addAll(replica.warnings()));
        return new TargetStatus(
                name,
                recognised.map(Profile::name).orElse(discoveryMethod),
                problem,
                warnings.stream().distinct().toList(),
                malformedEver,
                attempts.seconds());
    }

    /** 0, 1, or 2 for more. Targets read through Prometheus all arrive together, so their first attempt counts as 2. */
    public int attempts() {
        return attempts.count();
    }

    void attempted(long time, double seconds) {
        attempts.add(time, seconds);
    }

    void found(String kind, int count) {
        discoveryMethod = kind;
        if (count > Discovery.MOST_TARGETS) {
            problem = Optional.of(new Problem(
                    Problem.Kind.NO_METRICS,
                    "it finds " + count + " targets, and only the first " + Discovery.MOST_TARGETS + " are watched",
                    "Narrow the selector, or split the file."));
            return;
        }
        problem = count > 0
                ? Optional.empty()
                : Optional.of(new Problem(
                        Problem.Kind.NO_METRICS,
                        "it finds no engine or GPU exporter",
                        "Check that they are running, and the selector or file that names them."));
    }

    /** A discovery target has a row of its own only while something is wrong with it. */
    public boolean isWorkingDiscovery() {
        return !discoveryMethod.isEmpty() && problem.isEmpty();
    }

    void sourceChanged(boolean forgetPast) {
        replicas.values().forEach(ReplicaTracker::sourceChanged);
        completeLength = 0;
        attempts.forget();
        if (forgetPast) {
            replicas.values().forEach(replica -> forgotten.put(replica.name, replica.latest()));
            replicas.clear();
            laidOut = List.of();
        }
    }

    void recover() {
        problem = Optional.empty();
    }

    void fail(Problem why, String engine) {
        problem = Optional.of(why);
        // What comes back after an outage may be another server.
        completeLength = why.equals(CUT_OFF) ? completeLength : 0;
        replicas.values().forEach(ReplicaTracker::failed);
        profiles.engine(engine).ifPresent(profile -> recognised = Optional.of(profile));
    }

    /** Reads a body, or notes why it is of no use. Returns whether its replicas or GPUs changed. */
    boolean read(long time, byte[] body) {
        boolean complete = body.length > 0 && body[body.length - 1] == '\n';
        // Without a Content-Length a cut is silent, and half a number would look like a counter reset.
        if (!complete && body.length > 0 && body.length < completeLength) {
            fail(CUT_OFF, "");
            return false;
        }
        Samples samples;
        try {
            samples = parser.parse(body);
        } catch (TooManySeriesException tooMany) {
            fail(
                    new Problem(
                            Problem.Kind.UNREACHABLE,
                            String.valueOf(tooMany.getMessage()),
                            "Give an engine's own address, not a federation page."),
                    "");
            return false;
        }
        malformedNow = samples.malformed();
        malformedEver += malformedNow;
        boolean changed = !samples.series().equals(laidOut);
        changedLayout = changed && !layoutKeeps(samples);
        failedBefore = problem.isPresent();
        if (changed) {
            laidOut = samples.series();
            layout = shared.layoutOf(laidOut);
            followHosted();
            followLayout();
        }
        if (layout.replicas().isEmpty() && layout.gpus().isEmpty()) {
            String engine = hosted.map(HostedModels::engine).orElse("");
            fail(
                    hosted.map(models -> PageProblems.noModel(models, profiles.engine(engine)))
                            .orElseGet(() -> PageProblems.unrecognised(samples, body, recognised, profiles)),
                    engine);
            return changed;
        }
        completeLength = complete ? body.length : 0;
        problem = Optional.empty();
        recognised = layout.engine().or(layout::exporter);
        series.advance(samples);
        return replicas.values()
                        .removeIf(replica -> !isCurrent(replica)
                                && time - replica.latest().time() > FORGET_MILLIS
                                && whyLost(replica.model()).isEmpty())
                || changed;
    }

    /** Whether the scrape that was just read is left out. */
    boolean leavesOut(long time, Duration window) {
        Optional<String> doubt = Optional.empty();
        for (ReplicaTracker replica : replicas.values()) {
            if (doubt.isEmpty() && isCurrent(replica)) {
                doubt = replica.doubt(series);
            }
        }
        // Something that is new in this scrape has no earlier frame to stand in for it.
        boolean leftOut = !replicas.isEmpty()
                && !changedLayout
                && (!failedBefore || (doubt.isPresent() && hasFramesSince(time - window.toMillis())))
                && replicas.values().stream().allMatch(ReplicaTracker::hasFrames)
                && doubtful.leaveOut(doubt, time, attempts.seconds(), window);
        if (leftOut) {
            series.takeBack();
        }
        return leftOut;
    }

    /** After a longer outage, the last frames are too old to stand in for a scrape. */
    private boolean hasFramesSince(long time) {
        return replicas.values().stream()
                .allMatch(replica -> replica.hasFrames() && replica.latest().time() >= time);
    }

    /** Whether these series describe the same replicas and GPUs as the last scrape's. */
    private boolean layoutKeeps(Samples samples) {
        Layout next = shared.layoutOf(samples.series());
        return next.replicas().keySet().equals(layout.replicas().keySet())
                && next.gpus().keySet().equals(layout.gpus().keySet())
                && !laidOut.isEmpty();
    }

    /** A model that was unloaded or put to sleep has left on purpose, and its return is no restart. */
    private void followHosted() {
        hosted = HostedModels.in(laidOut);
        if (hosted.isPresent()) {
            replicas.keySet()
                    .removeIf(key -> !layout.replicas().containsKey(key)
                            && whyLost(key.model()).isEmpty());
        }
    }

    /** Why a model that has been read before is lost, although its server answers. */
    Optional<Problem> whyLost(String model) {
        return hosted.map(models -> models.states().get(model)).flatMap(PageProblems::ofLostModel);
    }

    private void followLayout() {
        if (hosted.isEmpty() && replicas.size() == 1 && layout.replicas().size() == 1) {
            // The one replica at an address stays the same one when it comes back with another model.
            ReplicaTracker only = replicas.values().iterator().next();
            replicas.clear();
            replicas.put(layout.replicas().keySet().iterator().next(), only);
        }
        layout.replicas().forEach((key, binding) -> {
            String model = Text.line(key.model(), 200);
            replicas.computeIfAbsent(key, unused -> new ReplicaTracker(nameOf(key), model, binding, this))
                    .rebind(model, binding);
        });
        if (!layout.gpus().isEmpty()) {
            gpus.keySet()
                    .retainAll(layout.gpus().keySet().stream().map(Device::id).toList());
            layout.gpus()
                    .forEach((device, binding) -> gpus.computeIfAbsent(
                                    device.id(), unused -> new GpuTracker(device, binding, this))
                            .rebind(device, binding));
        } else if (!layout.replicas().isEmpty()) {
            gpus.clear();
        }
    }

    private String nameOf(Layout.Key key) {
        if (hosted.isEmpty() && replicas.isEmpty() && layout.replicas().size() == 1) {
            return name;
        }
        boolean severalModels = key.worker().isEmpty()
                || layout.replicas().keySet().stream()
                        .anyMatch(other -> !other.model().equals(key.model()));
        return Text.line(
                Stream.of(name, severalModels ? key.model() : "", key.worker())
                        .filter(part -> !part.isEmpty())
                        .collect(joining("/")),
                300);
    }
}

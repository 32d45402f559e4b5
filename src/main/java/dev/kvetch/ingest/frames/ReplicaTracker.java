package dev.kvetch.ingest.frames;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.RoleClue;
import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows one replica from scrape to scrape, and turns each into a frame. */
public final class ReplicaTracker {
    private static final Reading.Missing BALANCED = new Reading.Missing(
            Reading.Reason.NOT_EXPOSED,
            "this address balances over several replicas, so its counters cannot be compared; give each replica's own address");

    /** Linux works a process's start time out anew at each reading, and it can wobble. */
    private static final double START_WOBBLE = 2;
    /** Seconds by which two machines' clocks may differ. */
    private static final double CLOCK_SKEW = 15;

    private static final GpuAssignment.Assigned OF_A_RANK =
            GpuAssignment.Assigned.none("GPUs are shown for the whole replica");

    public final String name;
    public final TargetTracker target;

    private final ResetDetector resets = new ResetDetector();
    private final SettingTracker settings = new SettingTracker();
    private final QueueAge queueAge = new QueueAge();
    private final Optional<ReplicaTracker> whole;
    private final Map<String, ReplicaTracker> ranks = new LinkedHashMap<>();
    /** The last sign of its role. It is kept while there is none, as after a restart. */
    private Optional<RoleClue> roleClue = Optional.empty();

    private boolean answeredLast;
    private String model;
    private Binding binding;
    private Exposure exposure;

    private Frame lifetime = new Frame.Builder(0, 0).build();
    private @Nullable Frame latest;
    private boolean hadCounted;
    private boolean rounded;
    private double gpuSeconds;
    private boolean interrupted;
    private @Nullable Subject subject;
    private List<Object> describedBy = List.of();

    ReplicaTracker(String name, String model, Binding binding, TargetTracker target) {
        this(name, model, binding, target, Optional.empty());
    }

    private ReplicaTracker(
            String name, String model, Binding binding, TargetTracker target, Optional<ReplicaTracker> whole) {
        this.whole = whole;
        this.name = name;
        this.target = target;

        this.model = model;
        this.binding = binding;
        this.exposure = binding.exposure(false);
        this.gpuSeconds = target.forgotten(name)
                .filter(last -> last.has(Signal.GPU_SECONDS))
                .map(last -> last.value(Signal.GPU_SECONDS))
                .orElse(0.0);
    }

    void rebind(String newModel, Binding newBinding) {
        model = newModel;
        binding = newBinding;
        exposure = newBinding.exposure(false);
        ranks.keySet().retainAll(newBinding.ranks().keySet());
        newBinding
                .ranks()
                .forEach((rank, its) -> ranks.computeIfAbsent(
                                rank,
                                unused ->
                                        new ReplicaTracker(name + " " + rank, newModel, its, target, Optional.of(this)))
                        .rebind(newModel, its));
    }

    /** Its data-parallel ranks, where it has several. */
    public Collection<ReplicaTracker> ranks() {
        return ranks.values();
    }

    public boolean isRank() {
        return whole.isPresent();
    }

    /** It is known before the first frame, when GPUs are assigned. */
    boolean isRouter() {
        return target.declared().role().or(() -> profile().fixedRole()).equals(Optional.of(Role.ROUTER));
    }

    private Role role() {
        return target.declared().role().or(() -> roleClue.map(RoleClue::role)).orElse(Role.BOTH);
    }

    public String model() {
        return model;
    }

    public Profile profile() {
        return binding.profile();
    }

    public Exposure exposure() {
        if (resets.balanced()) {
            return exposure.withoutCounters(BALANCED);
        }
        return rounded ? exposure.withCountersAsEstimates() : exposure;
    }

    /** What the server had counted at first contact, or at its latest restart. */
    public Frame lifetime() {
        return lifetime;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (resets.balanced()) {
            warnings.add(Text.capitalised(BALANCED.hint()) + ".");
        }
        if (latest != null && latest.value(Signal.ASLEEP) > 0) {
            warnings.add("It has been put to sleep, so it accepts requests and serves none.");
        }
        if (rounded) {
            warnings.add(profile().name() + " prints " + profile().digits()
                    + " digits, so its large counters move in steps and rates are approximate.");
        }
        return warnings;
    }

    public boolean isSummarised() {
        return subject != null && subject.summaryOnly();
    }

    boolean balanced() {
        return resets.balanced();
    }

    /** The clock has jumped, so the time to the next scrape is not known. */
    void interrupt() {
        interrupted = true;
        ranks().forEach(ReplicaTracker::interrupt);
    }

    /** Its next scrape comes from another source, which may spell series differently. That is not a restart. */
    void sourceChanged() {
        interrupted = true;
        hadCounted = false;
        ranks().forEach(ReplicaTracker::sourceChanged);
    }

    public Frame latest() {
        return requireNonNull(latest, "a replica is tracked from its first scrape");
    }

    /** With its GPUs, as of its latest scrape. */
    public Subject subject() {
        return requireNonNull(subject);
    }

    /** Why it gives no figures now, if it does not. */
    public Optional<Reading.Missing> whyNoValues() {
        if (target.whyNoValues().isPresent() || target.isCurrent(whole.orElse(this))) {
            return target.whyNoValues();
        }
        return Optional.of(new Reading.Missing(Reading.Reason.STALE, "its address no longer reports it"));
    }

    void failed() {
        resets.failed();
        answeredLast = false;
        ranks().forEach(ReplicaTracker::failed);
    }

    /** @param longestSpan seconds; increases over a longer silence belong to no window, and are dropped */
    Observation advance(long time, Increases series, double longestSpan, GpuAssignment.Assigned assigned) {
        Frame before = latest;
        Frame levels =
                binding.readGauges(series.values(), new Frame.Builder(time, 0)).build();
        boolean reset = before != null && wasReset(before, levels, series);
        resets.scraped(reset, before != null && ranBesideTheLast(before, levels));
        answeredLast = true;
        roleClue = binding.readRole(series.values()).or(() -> roleClue);
        hadCounted = binding.anyCounter(place -> series.values()[place] > 0);
        rounded = profile().digits() > 0
                && binding.anyCounter(place ->
                        series.values()[place] >= Math.pow(10, profile().digits()));

        double elapsed = before == null || interrupted ? 0 : (time - before.time()) / 1000.0;
        interrupted = false;
        boolean comparable = elapsed > 0 && elapsed <= longestSpan && !reset && !resets.balanced();
        Frame.Builder frame = binding.readGauges(series.values(), new Frame.Builder(time, comparable ? elapsed : 0))
                .restarted(reset && !resets.balanced());
        if (comparable && before != null) {
            binding.readCounters(series.increases(), series::isNew, frame);
            frame.set(Signal.ARRIVALS, arrivals(frame, before, levels));
        }
        frame.set(
                Signal.QUEUE_AGE,
                queueAge.next(time, elapsed, frame.get(Signal.ARRIVALS), levels.value(Signal.WAITING)));
        if (whole.isEmpty()) {
            addHardware(frame, assigned, notYetCounted(time, elapsed > 0 && elapsed <= longestSpan ? elapsed : 0));
        }
        Frame built = frame.build();
        latest = built;
        if (before == null || reset) {
            lifetime = binding.readCounters(series.values(), place -> true, built.toBuilder())
                    .build();
        }
        List<Event> changes = whole.isEmpty() ? changes(time, series, built) : List.of();
        Subject described = subject(assigned, built.has(Signal.GPU_UTIL));
        List<Observation> ofRanks = ranks.isEmpty()
                ? List.of()
                : ranks().stream()
                        .map(rank -> rank.advance(time, series, longestSpan, OF_A_RANK))
                        .toList();
        return new Observation(
                described, built, before == null ? Optional.of(lifetime) : Optional.empty(), changes, ofRanks);
    }

    /** Whether the process that answers was already running while the one before it answered, which no restart allows. */
    private boolean ranBesideTheLast(Frame before, Frame now) {
        double started = now.value(Signal.START_TIME);
        double later = started - before.value(Signal.START_TIME);
        // After a failed scrape a restart is likelier, on a machine whose clock is behind.
        return later < -START_WOBBLE
                || (later > START_WOBBLE
                        && answeredLast
                        && !interrupted
                        && started < before.time() / 1000.0 - CLOCK_SKEW);
    }

    /** What has passed some point on a request's way, and the growth of what lies before that point. */
    private double arrivals(Frame.Builder counted, Frame before, Frame now) {
        double queued = now.value(Signal.WAITING) - before.value(Signal.WAITING);
        if (!Double.isNaN(counted.get(Signal.RECEIVED))) {
            return counted.get(Signal.RECEIVED) + (binding.isRecorded(Signal.RECEIVED, Recorded.ADMIT) ? queued : 0);
        }
        if (whole.isPresent()
                && Double.isNaN(counted.get(Signal.REQUESTS))
                && binding.isRecorded(Signal.QUEUE_TIME, Recorded.ADMIT)) {
            // A rank may count no finished requests of its own.
            return counted.observations(Signal.QUEUE_TIME) + queued;
        }
        return counted.get(Signal.REQUESTS) + inFlight(now) - inFlight(before);
    }

    private Placement placement(GpuAssignment.Assigned assigned) {
        if (whole.isPresent()) {
            Placement ofWhole = whole.get().subject().placement();
            return new Placement(ofWhole.role(), Optional.of(whole.get().name), ofWhole.labels(), ofWhole.settings());
        }
        Map<String, String> labels = new TreeMap<>(assigned.labels());
        labels.putAll(target.declared().labels());
        return new Placement(role(), Optional.empty(), Collections.unmodifiableMap(labels), settings.settings());
    }

    private List<Event> changes(long time, Increases series, Frame now) {
        List<String> changed =
                settings.update(binding, series.values(), now, target.declared().settings());
        return changed.isEmpty() || resets.balanced()
                ? List.of()
                : changed.stream()
                        .map(text -> new Event(time, name, Event.Kind.SETTING, text))
                        .toList();
    }

    /** The same object for as long as nothing about it changes, which spares its readers a comparison. */
    private Subject subject(GpuAssignment.Assigned assigned, boolean gpusAnswer) {
        List<Object> inputs = List.of(
                binding,
                model,
                assigned,
                gpusAnswer,
                resets.balanced(),
                rounded,
                settings.settings(),
                roleClue,
                target.declared(),
                whole.map(ReplicaTracker::subject));
        if (subject == null || !inputs.equals(describedBy)) {
            describedBy = inputs;
            Exposure withGpus = Exposure.union(List.of(exposure(), assigned.exposure()));
            Subject fresh = new Subject(
                    name,
                    target.name,
                    profile().id(),
                    profile().engine(),
                    profile().name(),
                    model,
                    roleClue.map(RoleClue::inFrontOf)
                            .filter(named -> !named.isEmpty())
                            .orElse(profile().inFrontOf()),
                    Optional.empty(),
                    assigned.gpus().stream().map(gpu -> gpu.device().id()).toList(),
                    withGpus.origins(),
                    withGpus.possibleReasons(),
                    exposure().recorded(),
                    remedies(),
                    placement(assigned));
            subject = fresh.equals(subject) ? requireNonNull(subject) : fresh;
        }
        return subject;
    }

    /** False while it, or one of its ranks, is new. */
    boolean hasFrames() {
        return latest != null && (ranks.isEmpty() || ranks().stream().allMatch(ReplicaTracker::hasFrames));
    }

    /** Why the scrape's counters cannot be true of this moment, if they cannot. Call it once for each scrape. */
    Optional<String> doubt(Increases series) {
        if (latest == null || interrupted || resets.balanced()) {
            return Optional.empty();
        }
        if (binding.anyCounter(series.fallen())) {
            return Optional.of("its counters went back with no restart, as in an old page from a cache")
                    .filter(reason -> isOldPage(series));
        }
        if (binding.anyCounter(series.leapt())) {
            return Optional.of("a counter leapt further than any server can count");
        }
        return Optional.of("a counter was not a number")
                .filter(reason -> series.anyBlank() && binding.anyCounter(series::wentBlank));
    }

    /** With no start time to go by, only a small fall between two answers is taken for one. */
    private boolean isOldPage(Increases series) {
        double started =
                binding.readGauges(series.values(), new Frame.Builder(0, 0)).get(Signal.START_TIME);
        if (!Double.isNaN(started) || latest().has(Signal.START_TIME)) {
            return started == latest().value(Signal.START_TIME);
        }
        return answeredLast && !binding.anyCounter(series::fellFar) && resets.excuseFall();
    }

    private boolean wasReset(Frame before, Frame now, Increases series) {
        boolean vanished = hadCounted && !binding.anyCounter(series::continues);
        return vanished
                || binding.anyCounter(series.fallen())
                || Math.abs(now.value(Signal.START_TIME) - before.value(Signal.START_TIME)) > START_WOBBLE
                || now.value(Signal.UPTIME) < before.value(Signal.UPTIME);
    }

    private static double inFlight(Frame frame) {
        return frame.value(Signal.RUNNING)
                + frame.value(Signal.WAITING)
                + (frame.has(Signal.SWAPPED) ? frame.value(Signal.SWAPPED) : 0);
    }

    /** A past that is read again was counted the first time. */
    private double notYetCounted(long time, double elapsed) {
        return target.forgotten(name)
                .map(last -> Math.max(0, Math.min(elapsed, (time - last.time()) / 1000.0)))
                .orElse(elapsed);
    }

    private void addHardware(Frame.Builder frame, GpuAssignment.Assigned assigned, double elapsed) {
        GpuTracker.merge(assigned.gpus(), frame);
        frame.set(Signal.GPU_OWN_POWER, assigned.power());
        target.hardware().kvBytes().ifPresent(bytes -> frame.set(Signal.KV_BYTES, bytes));
        if (assigned.count() > 0) {
            gpuSeconds += assigned.count() * elapsed;
            frame.set(Signal.GPU_COUNT, assigned.count()).set(Signal.GPU_SECONDS, gpuSeconds);
        }
    }

    /** The profile's advice, with the present number behind each flag that the engine reports. */
    private Map<Cause, String> remedies() {
        Map<Cause, String> remedies = binding.remedies();
        settings.settings().forEach((flag, value) -> {
            if (flag.startsWith("-") && Double.isFinite(Numbers.parseOrNaN(value))) {
                remedies.replaceAll(
                        (cause, text) -> text.replaceAll(Pattern.quote(flag) + "(?![\\w-])", "$0 (now " + value + ")"));
            }
        });
        return remedies;
    }
}

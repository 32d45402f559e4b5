package dev.kvetch.config.profile;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.kpi.Slo;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The engine, GPU and SLO profiles in force: the built-in ones and the user's. */
public final class Profiles {
    /** The series that marks a scrape as holding a canary's measurements. */
    public static final String CANARY_SERIES = "kvetch_canary_up";

    /** The same for the figures that a Prometheus has worked out. */
    public static final String SUMMARY_SERIES = "kvetch_summary_up";

    /** The same for the states of the models that a server loads on demand. */
    public static final String HOSTED_SERIES = "kvetch_hosted_model";

    private final Profile canary;
    private final Profile summary;
    private final List<Profile> engines;
    private final List<Profile> gpus;
    private final List<Slo> slos;
    private final Platform platform;
    private final List<Predicate<String>> readers;

    private Profiles(List<Profile> engines, List<Profile> gpus, List<Profile> own, List<Slo> slos, Platform platform) {
        this.platform = platform;
        this.canary = Spelling.choose("canary", "profile", own, Profile::id);
        this.summary = Spelling.choose("summary", "profile", own, Profile::id);
        this.engines = engines;
        this.gpus = gpus;
        this.slos = slos;
        this.readers = Stream.of(engines, gpus, own)
                .flatMap(List::stream)
                .map(Profiles::reader)
                .toList();
    }

    public static Profiles load(Home home) {
        return new Profiles(
                ProfileReader.read(home.list("profiles/engines", ".yaml", ".yml")),
                ProfileReader.read(home.list("profiles/gpus", ".yaml", ".yml")),
                ProfileReader.read(home.list("profiles/own", ".yaml", ".yml")),
                home.list("profiles/slo", ".yaml", ".yml").stream()
                        .map(file -> SloFile.read(file.id(), file.yaml()))
                        .toList(),
                Platform.read(Spelling.choose(
                                "kubernetes",
                                "platform",
                                home.list("profiles/platforms", ".yaml", ".yml"),
                                Home.Resource::id)
                        .yaml()));
    }

    /** In the order in which to try them: wrappers before the engines inside them. */
    public List<Profile> engines() {
        return engines;
    }

    public Optional<Profile> engine(String id) {
        return engines.stream().filter(known -> known.id().equals(id)).findFirst();
    }

    public List<Profile> gpus() {
        return gpus;
    }

    public Platform platform() {
        return platform;
    }

    public Profile canary() {
        return canary;
    }

    /** The summary's signals, under the name of the engine with this profile. */
    public Profile summaryOf(String engine) {
        return engine(engine).map(summary::namedAs).orElse(summary);
    }

    public List<Slo> slos() {
        return slos;
    }

    public Slo slo(String id) {
        return Spelling.choose(id, "SLO profile", slos, Slo::id);
    }

    /** Every path at which some engine serves its metrics, the usual one first. */
    public List<String> metricsPaths() {
        return Stream.concat(Stream.of("/metrics"), engines.stream().flatMap(engine -> engine.paths().stream()))
                .distinct()
                .toList();
    }

    /** Whether any profile reads the metric, or is recognised by it. */
    public boolean wants(String foldedName) {
        return foldedName.equals(CANARY_SERIES)
                || foldedName.equals(SUMMARY_SERIES)
                || foldedName.equals(HOSTED_SERIES)
                || readers.stream().anyMatch(reader -> reader.test(foldedName));
    }

    private static Predicate<String> reader(Profile profile) {
        List<Selector> signatures = Stream.concat(
                        profile.detect().stream().flatMap(List::stream), profile.anchors().stream())
                .toList();
        Set<String> names = profile.selectors().map(Selector::name).collect(Collectors.toSet());
        List<Selector> wildcards =
                profile.selectors().filter(Selector::hasWildcard).toList();
        return name -> names.contains(profile.canonical(name))
                || signatures.stream().anyMatch(selector -> selector.matchesName(name))
                || wildcards.stream().anyMatch(selector -> selector.matchesName(profile.canonical(name)));
    }
}

package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.profile.Selector;
import dev.kvetch.ingest.exposition.Series;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Device;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a scrape's series describe: which engine and which exporter, and which replicas and GPUs. */
record Layout(
        Optional<Profile> engine, Optional<Profile> exporter, Map<Key, Binding> replicas, Map<Device, Binding> gpus) {
    static final Layout EMPTY = new Layout(Optional.empty(), Optional.empty(), Map.of(), Map.of());

    /** More than this behind one address is no server that Kvetch knows, and binding them all would take long. */
    static final int MAX_SUBJECTS = 512;

    /** Either part is empty when the engine has no such label. */
    record Key(String model, String worker) {}

    static Layout of(List<Series> series, Profiles profiles) {
        Optional<Profile> exporter = detect(profiles.gpus(), series);
        Optional<Profile> detected = detect(profiles.engines(), series)
                .or(() -> series.stream()
                        .filter(one -> one.name().equals(Profiles.SUMMARY_SERIES))
                        .findFirst()
                        .map(mark -> profiles.summaryOf(mark.label("engine"))));
        Optional<Profile> engine = series.stream()
                .filter(one ->
                        one.name().equals(Profiles.CANARY_SERIES) && (detected.isPresent() || exporter.isEmpty()))
                .findFirst()
                .map(mark -> detected.or(() -> profiles.engine(mark.label("engine")))
                        .orElse(profiles.canary())
                        .backedBy(profiles.canary()))
                .or(() -> detected);
        return new Layout(
                engine,
                exporter,
                engine.map(profile -> replicas(profile, series)).orElse(Map.of()),
                exporter.map(profile -> gpus(profile, series)).orElse(Map.of()));
    }

    private static Optional<Profile> detect(List<Profile> candidates, List<Series> series) {
        return candidates.stream()
                .filter(profile -> profile.detect().stream()
                        .anyMatch(all -> all.stream()
                                .allMatch(selector ->
                                        series.stream().anyMatch(one -> selector.matches(one.name(), one.labels())))))
                .findFirst();
    }

    /** The series that the profile reads or is recognised by. */
    private static List<Slice.Member> relevant(Profile profile, List<Series> series) {
        List<Selector> signatures =
                profile.detect().stream().flatMap(List::stream).toList();
        List<Selector> read = profile.selectors().toList();
        Map<String, Boolean> byName = new HashMap<>();
        return Slice.members(profile, series).stream()
                .filter(member -> byName.computeIfAbsent(
                        member.series().name(),
                        name -> read.stream().anyMatch(selector -> selector.matchesName(member.name()))
                                || signatures.stream().anyMatch(selector -> selector.matchesName(name))))
                .toList();
    }

    private static Map<Key, Binding> replicas(Profile profile, List<Series> series) {
        Map<Key, List<Slice.Member>> groups = new LinkedHashMap<>();
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Slice.Member member : relevant(profile, series)) {
            String model = spellings.computeIfAbsent(
                    member.series().firstLabel(profile.labels(LabelRole.MODEL)), Function.identity());
            groups.computeIfAbsent(
                            new Key(model, member.series().firstLabel(profile.labels(LabelRole.REPLICA))),
                            unused -> new ArrayList<>())
                    .add(member);
        }
        List<Key> named =
                groups.keySet().stream().filter(key -> !key.model().isEmpty()).toList();
        List<Key> anchored = named.stream()
                .filter(key -> groups.getOrDefault(key, List.of()).stream()
                        .anyMatch(member -> Slice.any(profile.anchors(), member.series())))
                .toList();
        List<Key> models = named.stream()
                .filter(key -> groups.getOrDefault(key, List.of()).stream()
                        .noneMatch(member -> Slice.any(profile.steps(), member.series())))
                .toList();
        List<Key> candidates = Stream.of(models, named)
                .filter(some -> !some.isEmpty())
                .findFirst()
                .orElse(List.copyOf(groups.keySet()));
        List<Key> keys = anchored.isEmpty() ? candidates : anchored;

        Map<Key, Binding> replicas = new LinkedHashMap<>();
        for (Key key : keys.subList(0, Math.min(keys.size(), MAX_SUBJECTS))) {
            boolean alone = keys.stream()
                            .filter(other -> other.worker().equals(key.worker()))
                            .count()
                    == 1;
            List<Slice.Member> own = new ArrayList<>(groups.getOrDefault(key, List.of()));
            if (!key.model().isEmpty()) {
                // Series without a model describe the process. Of several models, none can claim them, but for its
                // start.
                groups.getOrDefault(new Key("", key.worker()), List.of()).stream()
                        .filter(member -> alone || Slice.marksStart(profile, member))
                        .forEach(own::add);
            }
            List<Slice.Member> neighbours = keys.size() > 1
                    ? List.of()
                    : named.stream()
                            .filter(other -> !other.equals(key))
                            .flatMap(other -> groups.getOrDefault(other, List.of()).stream())
                            .toList();
            Set<Signal> unsplit = alone
                    ? Set.of()
                    : new Binding(new Slice(
                                    profile, groups.getOrDefault(new Key("", key.worker()), List.of()), List.of()))
                            .origins()
                            .keySet();
            replicas.put(
                    key.model().isEmpty() ? new Key(served(profile, own), key.worker()) : key,
                    new Binding(new Slice(profile, own, neighbours), unsplit));
        }
        return replicas;
    }

    /** The one model that a router's series name; empty when they name several. */
    private static String served(Profile profile, List<Slice.Member> members) {
        List<String> labels = profile.labels(LabelRole.SERVES);
        List<String> models = members.stream()
                .map(member -> member.series().firstLabel(labels))
                .filter(model -> !model.isEmpty())
                .distinct()
                .toList();
        return models.size() == 1 ? models.get(0) : "";
    }

    private static Map<Device, Binding> gpus(Profile profile, List<Series> series) {
        Map<List<String>, List<Slice.Member>> groups = new LinkedHashMap<>();
        for (Slice.Member member : relevant(profile, series)) {
            String card = card(profile, member.series());
            if (!card.isEmpty()
                    && member.series()
                            .firstLabel(profile.labels(LabelRole.NOT_A_GPU))
                            .isEmpty()) {
                groups.computeIfAbsent(
                                List.of(card, member.series().firstLabel(profile.labels(LabelRole.INSTANCE))),
                                unused -> new ArrayList<>())
                        .add(member);
            }
        }
        // Where Prometheus has renamed the workload's label, the plain one is the exporter's own pod.
        List<String> podLabel = profile.labels(LabelRole.POD).stream()
                .filter(label ->
                        series.stream().anyMatch(one -> !one.label(label).isEmpty()))
                .limit(1)
                .toList();
        Map<Device, Binding> gpus = new LinkedHashMap<>();
        groups.entrySet().stream().limit(MAX_SUBJECTS).forEach(group -> {
            String card = group.getKey().get(0);
            Function<LabelRole, Stream<String>> labelled = role -> group.getValue().stream()
                    .map(member -> Text.line(
                            member.series().firstLabel(role == LabelRole.POD ? podLabel : profile.labels(role)), 120))
                    .filter(value -> !value.isEmpty() && !value.startsWith("<<<"));
            Function<LabelRole, String> first =
                    role -> labelled.apply(role).findFirst().orElse("");
            // Some exporters number the one partition of a whole card too.
            boolean split = !first.apply(LabelRole.SLICE).isEmpty()
                    || groups.keySet().stream()
                                    .filter(other -> other.get(0).equals(card))
                                    .count()
                            > 1;
            Device device = new Device(
                    Text.line(card, 120),
                    split ? first.apply(LabelRole.INSTANCE) : "",
                    first.apply(LabelRole.INDEX),
                    first.apply(LabelRole.MODEL),
                    first.apply(LabelRole.HOST),
                    first.apply(LabelRole.SLICE),
                    Collections.unmodifiableSet(
                            new TreeSet<>(labelled.apply(LabelRole.POD).toList())));
            gpus.put(device, new Binding(new Slice(profile, group.getValue(), List.of())));
        });
        return gpus;
    }

    private static String card(Profile profile, Series series) {
        String uuid = series.firstLabel(profile.labels(LabelRole.CARD));
        if (!uuid.isEmpty()) {
            return uuid.startsWith(profile.cardPrefix()) ? uuid : profile.cardPrefix() + uuid;
        }
        String index = series.firstLabel(profile.labels(LabelRole.INDEX));
        String host = series.firstLabel(profile.labels(LabelRole.HOST));
        return index.isEmpty() || host.isEmpty() ? index : host + "/" + index;
    }
}

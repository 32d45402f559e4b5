package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Selector;
import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.ingest.exposition.Series;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The series in one scrape that belong to one replica or GPU, under the names that its profile uses. */
final class Slice {
    /** {@code index} is the series' place in the scrape. */
    record Member(int index, String name, Series series) {}

    private final Profile profile;
    private final List<Member> members;
    private final List<Member> neighbours;
    private final double share;
    /** A profile has hundreds of selectors, and nearly all give a whole name. */
    private final Map<String, List<Member>> byName;

    /** @param neighbours series of other models, which a selector reaches only by naming the model's label */
    Slice(Profile profile, List<Member> members, List<Member> neighbours) {
        this(profile, members, neighbours, 1);
    }

    private Slice(Profile profile, List<Member> members, List<Member> neighbours, double share) {
        this.share = share;
        this.profile = profile;
        this.members = members;
        this.neighbours = neighbours;
        this.byName = members.stream().collect(Collectors.groupingBy(Member::name));
    }

    static List<Member> members(Profile profile, List<Series> series) {
        return IntStream.range(0, series.size())
                .mapToObj(i -> new Member(i, profile.canonical(series.get(i).name()), series.get(i)))
                .toList();
    }

    static boolean any(List<Selector> selectors, Series series) {
        return selectors.stream().anyMatch(selector -> selector.matches(series.name(), series.labels()));
    }

    Profile profile() {
        return profile;
    }

    /** Its part of a figure that is given for all ranks together. */
    double share() {
        return share;
    }

    /**
     * Its data-parallel ranks by their names, such as "engine 2". There are none when it has only one. */
    Map<String, Slice> ranks() {
        Map<String, List<Member>> byRank = new TreeMap<>(Text.NAME_ORDER);
        List<String> labels = profile.labels(LabelRole.RANK);
        List<Member> shared = new ArrayList<>();
        for (Member member : members) {
            Optional<String> label = labels.stream()
                    .filter(member.series().labels()::containsKey)
                    .findFirst();
            if (label.isPresent()) {
                String noun = label.get().endsWith("rank") ? "rank" : label.get();
                byRank.computeIfAbsent(
                                noun + " " + Text.line(member.series().label(label.get()), 40),
                                unused -> new ArrayList<>())
                        .add(member);
            } else if (marksStart(profile, member)) {
                shared.add(member);
            }
        }
        Map<String, Slice> ranks = new LinkedHashMap<>();
        if (byRank.size() > 1 && byRank.size() <= Layout.MAX_SUBJECTS) {
            byRank.forEach((name, own) -> {
                own.addAll(shared);
                ranks.put(name, new Slice(profile, own, List.of(), 1.0 / byRank.size()));
            });
        }
        return ranks;
    }

    static boolean marksStart(Profile profile, Member member) {
        return Stream.of(Signal.START_TIME, Signal.UPTIME)
                .flatMap(signal -> profile.mappings(signal).stream())
                .flatMap(mapping -> mapping.source().selectors())
                .anyMatch(selector -> selector.matchesName(member.name()));
    }

    List<Member> select(Selector selector) {
        List<Member> own = named(selector);
        boolean reaches = !neighbours.isEmpty()
                && profile.labels(LabelRole.MODEL).stream().anyMatch(selector::mentions);
        if (own.isEmpty() && !reaches) {
            return own;
        }
        return Stream.concat(own.stream(), reaches ? neighbours.stream() : Stream.empty())
                .filter(member ->
                        selector.matches(member.name(), member.series().labels()))
                .toList();
    }

    Optional<Member> anyNamed(Selector selector) {
        return named(selector).stream().findFirst();
    }

    private List<Member> named(Selector selector) {
        return selector.hasWildcard()
                ? members.stream()
                        .filter(member -> selector.matchesName(member.name()))
                        .toList()
                : byName.getOrDefault(selector.name(), List.of());
    }

    /**
     * Sorts members into parts, which are added up. The members of a part are copies that ranks wrote of one series,
     * the lowest rank first.
     */
    List<List<Member>> parts(List<Member> selected, String... alsoIgnoring) {
        List<String> ranks = profile.labels(LabelRole.COPIES);
        Comparator<Member> byRank = Comparator.comparing(Member::name);
        for (String rank : ranks) {
            byRank = byRank.thenComparingDouble(
                    member -> Numbers.parseOrNaN(member.series().label(rank)));
        }
        Map<Map<String, String>, List<Member>> parts = new LinkedHashMap<>();
        for (Member member : selected.stream().sorted(byRank).toList()) {
            Map<String, String> identity = new HashMap<>(member.series().labels());
            ranks.forEach(identity::remove);
            List.of(alsoIgnoring).forEach(identity::remove);
            parts.computeIfAbsent(identity, unused -> new ArrayList<>()).add(member);
        }
        return List.copyOf(parts.values());
    }
}

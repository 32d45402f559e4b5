package dev.kvetch.ingest.deployment;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Notices what no single replica shows: a newcomer that is set up differently, and a pool that grows or shrinks. */
public final class ChangeFinder {
    /** Replicas that were first seen this close together were found by the same first look. */
    private static final long TOGETHER_MILLIS = 60_000;
    /** A rollout adds one replica and removes another, so a pool's size counts once it has held for this long. */
    private static final long SETTLE_MILLIS = 30_000;

    private static final long FORGET_MILLIS = 3_600_000;
    private static final String NOT_SET = "not set";

    private record Pool(String model, String label, boolean routers) {
        static Pool of(Subject subject) {
            return new Pool(
                    subject.model(),
                    subject.placement().label(Placement.POOL).orElse(""),
                    subject.placement().role() == Role.ROUTER);
        }

        String words() {
            String named = label.isEmpty() ? model : label;
            if (routers) {
                return named.isEmpty() ? "The routers" : "The routers of " + named;
            }
            return named.isEmpty() ? "The pool" : named;
        }
    }

    /** @param replica the last to join or leave */
    private record Resizing(String source, String replica, long sizeBefore, long lastChange) {}

    private static final class Member {
        final long firstSeen;
        /** The settings that its pod's spec gave. One that the spec leaves out is known to be unset. */
        final Set<String> typed;

        Subject subject;
        long lastSeen;
        boolean left;

        Member(Subject subject, Set<String> typed, long time) {
            this.subject = subject;
            this.typed = typed;
            this.firstSeen = time;
            this.lastSeen = time;
        }

        String value(String setting) {
            return subject.placement().settings().getOrDefault(setting, NOT_SET);
        }
    }

    private final Map<String, Member> members = new HashMap<>();
    private final Map<Pool, Resizing> resizing = new LinkedHashMap<>();
    /** The targets that have joined and not yet answered, with the discovery target that found each. */
    private final Map<String, String> joining = new HashMap<>();

    private long began = Long.MAX_VALUE;
    private Map<String, Set<String>> typedByTarget = Map.of();

    public void configure(Site site) {
        if (site.targets().stream().noneMatch(target -> typedByTarget.containsKey(target.name()))
                && !typedByTarget.isEmpty()) {
            // It is another site.
            members.clear();
            joining.clear();
            resizing.clear();
            began = Long.MAX_VALUE;
        }
        typedByTarget = new HashMap<>();
        site.targets()
                .forEach(target -> typedByTarget.put(
                        target.name(), target.declared().settings().keySet()));
    }

    public void discovered(Input.Discovered found) {
        Set<String> left = new HashSet<>(found.left());
        joining.keySet().removeAll(left);
        found.joined().forEach(target -> joining.put(target, found.source()));
        members.values().removeIf(member -> found.time() - member.lastSeen > FORGET_MILLIS);
        for (Member member : members.values()) {
            if (!member.left && left.contains(member.subject.target())) {
                resize(member.subject, found.source(), found.time());
                member.left = true;
            }
        }
    }

    /** The changes that have come to light with this frame. */
    public List<Event> observe(Observation observation) {
        Subject subject = observation.subject();
        long time = observation.frame().time();
        began = Math.min(began, time);
        Member known = members.get(subject.name());
        List<Event> changes = new ArrayList<>();
        if (known != null && observation.lifetime().isEmpty()) {
            known.subject = subject;
            known.lastSeen = time;
        } else {
            Member fresh = new Member(subject, typedByTarget.getOrDefault(subject.target(), Set.of()), time);
            String finder = joining.remove(subject.target());
            if (finder != null) {
                resize(subject, finder, time);
            }
            changes.addAll(known != null ? returned(known, fresh) : rollout(fresh, finder != null));
            members.put(subject.name(), fresh);
        }
        if (!resizing.isEmpty()) {
            settle(time, changes);
        }
        return changes;
    }

    /** A pod of a StatefulSet leaves, and comes back under its old name. */
    private static List<Event> returned(Member before, Member now) {
        return differences(before, now).stream()
                .map(name -> new Event(
                        now.firstSeen,
                        now.subject.name(),
                        Event.Kind.SETTING,
                        name + " changed from " + before.value(name) + " to " + now.value(name)))
                .toList();
    }

    /** Only the first replica of a new kind is news. */
    private List<Event> rollout(Member fresh, boolean joined) {
        if (fresh.subject.summaryOnly() || (!joined && fresh.firstSeen - began < TOGETHER_MILLIS)) {
            return List.of();
        }
        Pool pool = Pool.of(fresh.subject);
        List<Member> others = members.values().stream()
                .filter(other -> Pool.of(other.subject).equals(pool)
                        && !other.subject.summaryOnly()
                        && mayShareRole(fresh, other))
                .toList();
        if (!joined && others.stream().allMatch(other -> fresh.firstSeen - other.firstSeen < TOGETHER_MILLIS)) {
            return List.of();
        }
        // Where all the old ones have gone first, the last of them stand for the pool.
        long latest = others.stream().mapToLong(other -> other.lastSeen).max().orElse(0);
        return others.stream()
                .filter(other -> latest - other.lastSeen < TOGETHER_MILLIS)
                .map(other -> differences(other, fresh).stream()
                        .map(name -> name + " " + fresh.value(name) + " (was " + other.value(name) + ")")
                        .toList())
                .min(Comparator.comparingInt(List::size))
                .filter(changed -> !changed.isEmpty())
                .map(changed -> new Event(
                                fresh.firstSeen,
                                fresh.subject.name(),
                                Event.Kind.ROLLOUT,
                                "New in its pool, with " + String.join(", ", changed))
                        .concerning(List.of(fresh.subject.name())))
                .stream()
                .toList();
    }

    /** A node that has served nothing yet may not have shown its role. */
    private static boolean mayShareRole(Member fresh, Member other) {
        Role role = fresh.subject.placement().role();
        return role == Role.BOTH || role == other.subject.placement().role();
    }

    private static List<String> differences(Member before, Member now) {
        if (before.subject.summaryOnly() || now.subject.summaryOnly()) {
            return List.of();
        }
        return Stream.of(
                        Placement.differences(
                                before.subject.placement().settings(),
                                now.subject.placement().settings()),
                        before.typed,
                        now.typed)
                .flatMap(Collection::stream)
                // The KV pool differs a little between any two processes, and an image may just not be known yet.
                .filter(name -> !name.equals(Kpi.KV_CAPACITY.label())
                        && !before.value(name).equals(now.value(name)))
                .filter(name ->
                        !name.equals(Placement.IMAGE) || (before.typed.contains(name) && now.typed.contains(name)))
                .distinct()
                .sorted()
                .toList();
    }

    /** Call it before the pool's size changes. */
    private void resize(Subject moved, String source, long time) {
        Pool pool = Pool.of(moved);
        Resizing begun = resizing.get(pool);
        resizing.put(pool, new Resizing(source, moved.name(), begun == null ? size(pool) : begun.sizeBefore(), time));
    }

    private void settle(long now, List<Event> changes) {
        resizing.forEach((pool, change) -> {
            if (now - change.lastChange() >= SETTLE_MILLIS && size(pool) != change.sizeBefore()) {
                changes.add(new Event(
                                change.lastChange(),
                                change.source(),
                                Event.Kind.SCALING,
                                pool.words() + " went from " + change.sizeBefore() + " to "
                                        + Text.count(size(pool), "replica"))
                        .concerning(List.of(change.replica())));
            }
        });
        resizing.values().removeIf(change -> now - change.lastChange() >= SETTLE_MILLIS);
    }

    private long size(Pool pool) {
        return members.values().stream()
                .filter(member -> !member.left && Pool.of(member.subject).equals(pool))
                .count();
    }
}

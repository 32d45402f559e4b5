package dev.kvetch.ingest.discovery;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The site's own targets and those that discovery has found, as one site. */
public final class TargetSet {
    /** A pod that is being deleted stops answering a moment before discovery reports it. */
    private static final long LEAVING_MILLIS = 6_000;
    /** One that joins may still be loading its model. */
    private static final long STARTING_MILLIS = 120_000;

    private final Map<String, List<Target>> found = new LinkedHashMap<>();
    private final Set<String> failingDiscovery = new HashSet<>();
    private final Map<String, Long> failingSince = new HashMap<>();
    private final Set<String> starting = new HashSet<>();
    private final Map<String, String> foundBy = new HashMap<>();
    private Map<String, Target> byName = Map.of();
    private Site given;
    private Site whole;

    public TargetSet(Site site) {
        given = site;
        whole = site;
        configure(site);
    }

    public Site given() {
        return given;
    }

    public Site whole() {
        return whole;
    }

    public boolean has(String target) {
        return byName.containsKey(target);
    }

    /** Those that Kvetch scrapes by itself. */
    public List<Target> scraped() {
        return whole.targets().stream()
                .filter(target -> target.discovery().isEmpty()
                        && given.target(foundBy.getOrDefault(target.name(), ""))
                                .flatMap(Target::discovery)
                                .filter(discoveryTarget -> discoveryTarget.kind() == DiscoveryConfig.Kind.PROMETHEUS)
                                .isEmpty())
                .toList();
    }

    public void configure(Site site) {
        found.keySet().removeIf(name -> !site.target(name).equals(given.target(name)));
        given = site;
        merge();
    }

    /** The inputs that tell a pipeline of the change. Targets in the {@code first} answer do not count as joining. */
    public List<Input> found(
            Target discoveryTarget, List<Target> targets, long time, boolean first, boolean simulated) {
        if (!given.targets().contains(discoveryTarget)) {
            return List.of();
        }

        boolean recovered = failingDiscovery.remove(discoveryTarget.name());
        Set<String> before = new LinkedHashSet<>(byName.keySet());
        if (targets.equals(found.put(discoveryTarget.name(), targets)) && !recovered) {
            return List.of();
        }
        Site earlier = whole;
        merge();
        List<String> joined = first
                ? List.of()
                : byName.keySet().stream()
                        .filter(name -> !before.contains(name))
                        .toList();
        starting.addAll(joined);
        Input.Discovered news = new Input.Discovered(
                time,
                discoveryTarget.name(),
                discoveryTarget.discovery().orElseThrow().kind().label(),
                targets.size(),
                joined,
                before.stream().filter(name -> !byName.containsKey(name)).toList());

        return whole.equals(earlier) ? List.of(news) : List.of(new Input.SiteChanged(time, whole, simulated), news);
    }

    public void failed(Target discoveryTarget) {
        failingDiscovery.add(discoveryTarget.name());
    }

    /** Whether a scrape counts. A failure does not while the target may only be starting or stopping. */
    public boolean admits(Scrape scrape) {
        String discoveryTarget = foundBy.get(scrape.source());
        if (discoveryTarget == null
                || !(scrape instanceof Scrape.Failure failure)
                || failure.problem().kind() == Problem.Kind.NO_METRICS) {
            failingSince.remove(scrape.source());
            starting.remove(scrape.source());
            return true;
        }
        long since = failingSince.computeIfAbsent(scrape.source(), name -> scrape.time());
        long failingFor = scrape.time() - since;
        // When its discovery target is down too, only that failure is reported.
        if (failingDiscovery.contains(discoveryTarget) || failingFor < LEAVING_MILLIS) {
            return false;
        }
        // A slow start is harmless only while another replica serves.
        if (failingFor >= STARTING_MILLIS || (starting.contains(scrape.source()) && noneAnswers(discoveryTarget))) {
            starting.remove(scrape.source());
        }
        return !starting.contains(scrape.source());
    }

    private boolean noneAnswers(String discoveryTarget) {
        return foundBy.entrySet().stream()
                .allMatch(one -> !one.getValue().equals(discoveryTarget) || failingSince.containsKey(one.getKey()));
    }

    private void merge() {
        Map<String, Target> all = new LinkedHashMap<>();
        Set<String> pages = new HashSet<>();
        given.targets().forEach(target -> {
            all.put(target.name(), target);
            pages.add(target.page());
        });
        foundBy.clear();
        found.forEach((discoveryTarget, targets) -> targets.stream()
                .limit(Discovery.MOST_TARGETS)
                .filter(target -> pages.add(target.page()))
                .forEach(target -> {
                    // Two namespaces can each have a pod of one name.
                    Target named = all.containsKey(target.name())
                            ? target.named(target.name() + " (" + discoveryTarget + ")")
                            : target;
                    if (all.putIfAbsent(named.name(), named) == null) {
                        foundBy.put(named.name(), discoveryTarget);
                    }
                }));
        byName = all;
        failingSince.keySet().retainAll(all.keySet());
        starting.retainAll(all.keySet());
        whole = given.withTargets(List.copyOf(all.values()));
    }
}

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

/** The site's own targets and those that its finders have found, as one site. */
public final class TargetSet {
    /** A pod stops answering a moment before discovery knows that it is meant to. */
    private static final long LEAVING_MILLIS = 6_000;
    /** One that joins may still be loading its model. */
    private static final long STARTING_MILLIS = 120_000;

    private final Map<String, List<Target>> found = new LinkedHashMap<>();
    private final Set<String> failingFinders = new HashSet<>();
    private final Map<String, Long> failingSince = new HashMap<>();
    private final Set<String> starting = new HashSet<>();
    private final Map<String, String> finderOf = new HashMap<>();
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
                .filter(target -> target.finder().isEmpty()
                        && given.target(finderOf.getOrDefault(target.name(), ""))
                                .flatMap(Target::finder)
                                .filter(finder -> finder.kind() == DiscoveryConfig.Kind.PROMETHEUS)
                                .isEmpty())
                .toList();
    }

    public void configure(Site site) {
        found.keySet().removeIf(name -> !site.target(name).equals(given.target(name)));
        given = site;
        merge();
    }

    /** The entries that tell a pipeline of it. Those that are there at {@code first} have not joined. */
    public List<Input> found(Target finder, List<Target> targets, long time, boolean first, boolean simulated) {
        if (!given.targets().contains(finder)) {
            return List.of();
        }

        boolean recovered = failingFinders.remove(finder.name());
        Set<String> before = new LinkedHashSet<>(byName.keySet());
        if (targets.equals(found.put(finder.name(), targets)) && !recovered) {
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
                finder.name(),
                finder.finder().orElseThrow().kind().label(),
                targets.size(),
                joined,
                before.stream().filter(name -> !byName.containsKey(name)).toList());

        return whole.equals(earlier) ? List.of(news) : List.of(new Input.SiteChanged(time, whole, simulated), news);
    }

    public void failed(Target finder) {
        failingFinders.add(finder.name());
    }

    /** Whether a scrape is to count. A failure that may only be a target coming or going does not, yet. */
    public boolean admits(Scrape scrape) {
        String finder = finderOf.get(scrape.source());
        if (finder == null
                || !(scrape instanceof Scrape.Failure failure)
                || failure.problem().kind() == Problem.Kind.NO_METRICS) {
            failingSince.remove(scrape.source());
            starting.remove(scrape.source());
            return true;
        }
        long since = failingSince.computeIfAbsent(scrape.source(), name -> scrape.time());
        long failingFor = scrape.time() - since;
        // When the way to its finder is down, that is the one thing to say.
        if (failingFinders.contains(finder) || failingFor < LEAVING_MILLIS) {
            return false;
        }
        // A slow start is harmless only while another replica serves.
        if (failingFor >= STARTING_MILLIS || (starting.contains(scrape.source()) && noneAnswers(finder))) {
            starting.remove(scrape.source());
        }
        return !starting.contains(scrape.source());
    }

    private boolean noneAnswers(String finder) {
        return finderOf.entrySet().stream()
                .allMatch(one -> !one.getValue().equals(finder) || failingSince.containsKey(one.getKey()));
    }

    private void merge() {
        Map<String, Target> all = new LinkedHashMap<>();
        Set<String> pages = new HashSet<>();
        given.targets().forEach(target -> {
            all.put(target.name(), target);
            pages.add(target.page());
        });
        finderOf.clear();
        found.forEach((finder, targets) -> targets.stream()
                .limit(Discovery.MOST_TARGETS)
                .filter(target -> pages.add(target.page()))
                .forEach(target -> {
                    // Two namespaces can each have a pod of one name.
                    Target named =
                            all.containsKey(target.name()) ? target.named(target.name() + " (" + finder + ")") : target;
                    if (all.putIfAbsent(named.name(), named) == null) {
                        finderOf.put(named.name(), finder);
                    }
                }));
        byName = all;
        failingSince.keySet().retainAll(all.keySet());
        starting.retainAll(all.keySet());
        whole = given.withTargets(List.copyOf(all.values()));
    }
}

package dev.kvetch.sim;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Joins pages of metrics, so that each family has one heading. */
final class MetricsPage {
    private MetricsPage() {}

    /** A series that several pages share is written once. */
    static String merge(List<String> pages) {
        if (pages.size() == 1) {
            return pages.get(0);
        }
        Map<String, Set<String>> families = new LinkedHashMap<>();
        for (String page : pages) {
            Set<String> family = new LinkedHashSet<>();
            for (String line : page.lines().toList()) {
                if (line.startsWith("#")) {
                    family = families.computeIfAbsent(line, unused -> new LinkedHashSet<>());
                }
                family.add(line);
            }
        }
        return families.values().stream().flatMap(Set::stream).collect(joining("\n", "", "\n"));
    }
}

package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.ingest.exposition.ExpositionParser;
import dev.kvetch.ingest.exposition.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What replicas that write the same series can have in common. A fleet is mostly copies of a few, and each copy's own
 * would cost more memory than all its frames.
 */
final class LayoutCache {
    private static final int MOST_LAYOUTS = 64;

    final Profiles profiles;
    private final ExpositionParser.Heads heads;
    private final Map<List<Series>, Layout> layouts = new HashMap<>();

    LayoutCache(Profiles profiles) {
        this.profiles = profiles;
        this.heads = new ExpositionParser.Heads(profiles::wants);
    }

    ExpositionParser newParser() {
        return new ExpositionParser(heads);
    }

    Layout layoutOf(List<Series> series) {
        if (layouts.size() >= MOST_LAYOUTS) {
            layouts.clear();
        }
        return layouts.computeIfAbsent(series, unused -> Layout.of(series, profiles));
    }
}

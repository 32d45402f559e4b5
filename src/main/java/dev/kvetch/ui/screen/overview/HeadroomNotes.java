package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.ui.widget.Notes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How much more the pools in view can take.
 *
 * @param pools the tightest first
 */
record HeadroomNotes(List<Pool> pools) {
    private static final int MOST_LISTED = 4;

    static HeadroomNotes of(Snapshot snapshot, Scope scope) {
        return new HeadroomNotes(snapshot.pools().stream()
                .filter(pool -> pool.isIn(scope))
                .sorted(Comparator.comparingDouble(Pool::sureHeadroom))
                .toList());
    }

    /** For a button; empty while no pool's headroom is known. */
    Optional<String> tightest() {
        return pools.stream()
                .findFirst()
                .filter(pool -> pool.headroom().known())
                .map(pool -> (pools.size() > 1 ? "Least headroom " : "Headroom ")
                        + HeadroomWording.figure(pool.headroom(), pool.capUnknown()));
    }

    Notes.Section section() {
        Stream<Notes.Line> listed = pools.stream().limit(MOST_LISTED).map(pool -> {
            String text = (pools.size() > 1 ? pool.name() + ". " : "") + HeadroomWording.sentence(pool);
            return pool.headroom().known() ? Notes.Line.of(text) : Notes.Line.muted(text);
        });
        int more = pools.size() - MOST_LISTED;
        return new Notes.Section(
                "Headroom",
                Stream.concat(
                                listed,
                                Stream.of(Notes.Line.muted("The Capacity screen has " + more + " more."))
                                        .filter(line -> more > 0))
                        .toList());
    }
}

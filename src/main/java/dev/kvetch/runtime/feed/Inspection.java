package dev.kvetch.runtime.feed;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one scrape is, or what happened between two.
 *
 * @param snapshot holds one target, with totals in place of rates
 */
public record Inspection(Snapshot snapshot, List<String> warnings) {
    /** @param scrapes one, or an earlier and a later one of the same server */
    public static Inspection of(List<Scrape> scrapes, Site site, Profiles profiles) {
        Pipeline pipeline = new Pipeline(profiles, site, false);
        List<String> warnings = new ArrayList<>();
        Snapshot snapshot = pipeline.totals(0);
        for (Scrape scrape : scrapes) {
            Snapshot earlier = snapshot;
            pipeline.accept(scrape);
            snapshot = pipeline.totals(scrape.time());
            if (snapshot.targets().get(0).problem().isPresent()) {
                break;
            }
            if (earlier.scrapes() > 0 && !identity(earlier).equals(identity(snapshot))) {
                warnings.add(
                        "The two scrapes are not of the same server, so the figures cover the later one's whole life.");
                Inspection later = of(List.of(scrape), site, profiles);
                warnings.addAll(later.warnings());
                return new Inspection(later.snapshot(), List.copyOf(warnings));
            }
        }
        if (snapshot.events().stream().anyMatch(event -> event.kind() == Event.Kind.RESTART)) {
            warnings.add(
                    "Counters fell between the two scrapes: the server restarted, the address balances over several replicas, or the files are in the wrong order. "
                            + "The figures cover the later scrape's whole life.");
        }
        TargetStatus target = snapshot.targets().get(0);
        target.problem().ifPresent(problem -> warnings.add(Text.capitalised(problem.message())));
        warnings.addAll(target.warnings());
        return new Inspection(snapshot, List.copyOf(warnings));
    }

    public TargetStatus target() {
        return snapshot.targets().get(0);
    }

    /** Empty for a GPU exporter. */
    public Optional<String> engine() {
        return snapshot.replicas().stream().map(ReplicaStatus::engine).findFirst();
    }

    private static List<String> identity(Snapshot snapshot) {
        return snapshot.replicas().stream()
                .map(replica -> replica.engine() + " " + replica.model())
                .sorted()
                .toList();
    }
}

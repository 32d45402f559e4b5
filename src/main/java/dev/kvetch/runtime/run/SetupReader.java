package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Prober;
import dev.kvetch.runtime.feed.Feed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Finds out what a sweep is about to load: which engines, in which version, on which GPUs and with which settings. */
final class SetupReader {
    /** Behind a gateway there may be many, and each question may wait for its time-out. */
    private static final int MOST_ASKED = 8;

    private final Profiles profiles;
    private final Http http;

    SetupReader(Profiles profiles, Http http) {
        this.profiles = profiles;
        this.http = http;
    }

    Setup read(Feed feed, Predicate<String> underLoad) {
        List<ReplicaStatus> engines = feed
                .snapshot()
                .thenApply(Snapshot::replicas)
                .completeOnTimeout(List.of(), 10, TimeUnit.SECONDS)
                .join()
                .stream()
                .filter(replica -> underLoad.test(replica.name())
                        && !replica.engine().equals(ReplicaStatus.UNKNOWN_ENGINE)
                        && !replica.isProxy()
                        && replica.placement().role() != Role.ROUTER)
                .toList();
        List<Map<String, String>> found = new ArrayList<>();
        for (ReplicaStatus engine : engines) {
            Map<String, String> facts = new HashMap<>(engine.placement().settings());
            facts.put(Setup.ENGINE, engine.engineName());
            engine.placement().label(Placement.SIZE).ifPresent(cards -> facts.put(Setup.GPU, cards));
            if (found.size() < MOST_ASKED) {
                version(engine, feed.site()).ifPresent(version -> facts.put(Setup.VERSION, version));
            }
            found.add(facts);
        }
        return Setup.of(found);
    }

    /** The engine itself is asked, since a gateway would give its own version. */
    private Optional<String> version(ReplicaStatus engine, Site site) {
        return profiles.engine(engine.engine())
                .flatMap(Profile::versionPage)
                .flatMap(page -> site.target(engine.target())
                        .filter(target -> target.address().isPresent()
                                && target.discovery().isEmpty())
                        .flatMap(target -> {
                            try (Prober prober = new Prober(http, target)) {
                                return prober.version(page);
                            }
                        }));
    }
}

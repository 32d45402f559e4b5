package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The canaries of a site's targets. One thread at a time. */
final class Canaries {
    /** Kept when they are switched off, since counters that began anew would read as a restart. */
    private final Map<String, Canary> byTarget = new HashMap<>();

    private final Http http;
    private final Profiles profiles;
    private final InputSource.Sink sink;

    Canaries(Http http, Profiles profiles, InputSource.Sink sink) {
        this.profiles = profiles;
        this.http = http;
        this.sink = sink;
    }

    /** Adds the measurements of the target's canary, if it has one, to its scrapes. */
    Fetcher around(Fetcher scrapes, Target target) {
        if (target.canary().isEmpty()) {
            return scrapes;
        }
        Canary canary = byTarget.computeIfAbsent(target.name(), name -> new Canary(this::reportBuffering));
        return new CanaryFetcher(scrapes, canary, http, target, profiles);
    }

    /** Ends those that the site no longer asks for, and reports those that fail. */
    void review(Site site) {
        byTarget.forEach((name, canary) -> {
            boolean wanted = site.target(name).flatMap(Target::canary).isPresent();
            if (!wanted) {
                canary.close();
            }
            sink.warn(
                    name,
                    canary.failure(1).filter(why -> wanted).map(why -> "Its canary failed: " + why.message()).stream()
                            .toList());
        });
    }

    private void reportBuffering(ProbeRun.Side side) {
        ProbeFinding finding = ProbeJudge.finding(System.currentTimeMillis(), Pairing.NONE, List.of(side));
        sink.accept(new Input.Probed(new ProbeRun(finding, List.of())));
    }

    void stop() {
        byTarget.values().forEach(Canary::close);
    }
}

package dev.kvetch.runtime.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.exposition.HostedModels;
import dev.kvetch.ingest.frames.SleepReader;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;
import java.util.List;
import java.util.Optional;

/** A target's scrapes, with its canary's measurements added. */
final class CanaryFetcher implements Fetcher {
    private final Fetcher scrapes;
    private final Canary canary;
    private final Http http;
    private final Target target;
    private final Profiles profiles;
    private final SleepReader sleep;

    /** Of a server with several models, the one that it measures. It stays the same, since its counts add up. */
    private String model;

    CanaryFetcher(Fetcher scrapes, Canary canary, Http http, Target target, Profiles profiles) {
        this.scrapes = scrapes;
        this.canary = canary;
        this.http = http;
        this.target = target;
        this.profiles = profiles;
        this.sleep = new SleepReader(profiles);
        this.model = plan().model();
    }

    @Override
    public Scrape fetch() {
        Scrape scrape = scrapes.fetch();
        if (scrape instanceof Scrape.Failure failure && failure.problem().kind() != Problem.Kind.NO_METRICS) {
            return scrape;
        }

        if (scrape instanceof Scrape.Body body) {
            SleepReader.Sleep state = sleep.read(body.text());
            String measured = state.hosted().isPresent()
                    ? sendToOneOf(state.hosted().get(), scrape.time())
                    : sendUnless(state.asleep(), scrape.time());
            // In front, so that a body that was cut off still ends as one.
            return page(scrape, measured + new String(body.text(), UTF_8));
        }
        canary.sendIfDue(http, target, plan(), scrape.time());
        String engine = ((Scrape.Failure) scrape).engine();
        return canary.failure(2)
                .<Scrape>map(why -> new Scrape.Failure(
                        scrape.time(),
                        scrape.source(),
                        scrape.seconds(),
                        new Problem(
                                        Problem.Kind.UNREACHABLE,
                                        "its canary fails: " + why.summary(),
                                        "The server answers, and its canary does not get through: " + why.message())
                                .withReason(Problem.Reason.CANARY_FAILS),
                        engine))
                .orElseGet(() -> page(scrape, canary.page(engine)));
    }

    private CanaryPlan plan() {
        return target.canary().orElseThrow();
    }

    /** Returns the measurements so far. A probe that is in flight when the engine falls asleep would only time out. */
    private String sendUnless(boolean asleep, long now) {
        if (asleep) {
            canary.close();
        } else {
            canary.sendIfDue(http, target, plan(), now);
        }
        return canary.page("");
    }

    /** A request for a model that is not loaded and awake would load or wake it. */
    private String sendToOneOf(HostedModels hosted, long now) {
        List<String> awake = hosted.names(HostedModels.State.READ, HostedModels.State.UNMETERED);
        if (model.isEmpty() && !awake.isEmpty()) {
            model = awake.get(0);
        }
        Optional<Profile> profile = profiles.engine(hosted.engine())
                .filter(known -> known.modelPages().isPresent());
        if (!awake.contains(model) || profile.isEmpty()) {
            canary.close();
            return "";
        }
        canary.sendIfDue(http, target, new CanaryPlan(plan().every(), plan().tokensPerHour(), model), now);
        return HostedModels.labelled(canary.page(hosted.engine()), profile.get(), model);
    }

    private static Scrape page(Scrape scrape, String text) {
        return new Scrape.Body(scrape.time(), scrape.source(), scrape.seconds(), text.getBytes(UTF_8));
    }
}

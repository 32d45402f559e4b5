package dev.kvetch.runtime.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;

/** A target's scrapes, with its canary's measurements added. */
final class CanaryFetcher implements Fetcher {
    private final Fetcher scrapes;
    private final Canary canary;
    private final Http http;
    private final Target target;

    CanaryFetcher(Fetcher scrapes, Canary canary, Http http, Target target) {
        this.scrapes = scrapes;
        this.canary = canary;
        this.http = http;
        this.target = target;
    }

    @Override
    public Scrape fetch() {
        Scrape scrape = scrapes.fetch();
        if (scrape instanceof Scrape.Failure failure && failure.problem().kind() != Problem.Kind.NO_METRICS) {
            return scrape;
        }
        canary.sendIfDue(http, target, target.canary().orElseThrow(), scrape.time());
        if (scrape instanceof Scrape.Body body) {
            // In front, so that a body that was cut off still ends as one.
            return page(scrape, canary.page("") + new String(body.text(), UTF_8));
        }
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

    private static Scrape page(Scrape scrape, String text) {
        return new Scrape.Body(scrape.time(), scrape.source(), scrape.seconds(), text.getBytes(UTF_8));
    }
}

package dev.kvetch.service.paging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.run.VirtualFeed;
import dev.kvetch.storage.state.StateStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A site that pages, on a virtual clock. Its one replica is "a", of model "m", unless a test scrapes others. */
final class PagedSite {
    private static final Problem REFUSED = new Problem(Problem.Kind.UNREACHABLE, "connection refused", "");

    final VirtualFeed feed;
    final Notifier notifier;
    /** By replica, the quick and the slow ones so far. */
    private final Map<String, double[]> firstTokens = new HashMap<>();

    long now;

    PagedSite(Site site, StateStore store, Transport transport, long start) {
        now = start;
        feed = new VirtualFeed(site, null);
        feed.setClock(start);
        notifier = new Notifier(site, store, transport, feed::worker, feed.runner::now, Times.UTC).follow(feed.runner);
        feed.sink().caughtUp();
    }

    PagedSite(Transport transport, Receiver... receivers) {
        this(site(receivers), StateStore.NONE, transport, Script.START);
    }

    /** It goes on from what {@code disk} holds, and adds each body that it posts to {@code pages}. */
    static PagedSite withWebhook(AtomicReference<String> disk, List<JsonNode> pages, long start) {
        return new PagedSite(
                site(receiver(Receiver.Kind.WEBHOOK, "http://127.0.0.1:1")),
                new MemoryStore(disk),
                (url, access, json, secrets) -> {
                    pages.add(JsonMapper.shared().readTree(json));
                    return Optional.empty();
                },
                start);
    }

    static Site site(Receiver... receivers) {
        return Fixtures.SITE.named("lab").withPaging(new Paging(List.of(receivers), Optional.empty()));
    }

    static Receiver receiver(Receiver.Kind kind, String url) {
        return Receiver.of(kind.id(), kind, new Secret.Open(url));
    }

    /** @param waiting requests in its queue; 20 is a warning, and with 80 first tokens are so late that it is critical */
    void answers(String replica, String model, int waiting) {
        String label = "model_name=\"" + model + "\"";
        double[] counted = firstTokens.computeIfAbsent(replica, name -> new double[2]);
        counted[waiting < 80 ? 0 : 1] += 10;
        String page = "vllm:num_requests_running{" + label + "} 4\nvllm:num_requests_waiting{" + label + "} " + waiting
                + "\nvllm:generation_tokens_total{" + label + "} "
                + now % 100_000_000 / 10 + "\n"
                + Script.histogram(
                        "vllm:time_to_first_token_seconds",
                        label,
                        0.05 * counted[0] + 15 * counted[1],
                        0.1,
                        counted[0],
                        10,
                        counted[0],
                        20,
                        counted[0] + counted[1],
                        counted[0] + counted[1]);
        feed.give(new Scrape.Body(now, replica, 0, page.getBytes(UTF_8)));
    }

    void fails(String replica) {
        feed.give(new Scrape.Failure(now, replica, 0, REFUSED, ""));
    }

    void endRound() {
        feed.endRound();
        now += 1000;
    }

    PagedSite queueing(int waiting, int seconds) {
        return rounds(seconds, () -> answers("a", "m", waiting));
    }

    PagedSite up(int seconds) {
        return queueing(0, seconds);
    }

    PagedSite down(int seconds) {
        return rounds(seconds, () -> fails("a"));
    }

    PagedSite rounds(int count, Runnable scrapes) {
        for (int round = 0; round < count; round++) {
            scrapes.run();
            endRound();
        }
        return this;
    }

    List<Incident> incidents() {
        return feed.pipeline.incidents();
    }

    Incident incident() {
        return incidents().get(incidents().size() - 1);
    }

    PagedSite send(Command command) {
        feed.runner.send(command).join();
        return this;
    }

    PagedSite respond(Response.Kind kind) {
        return send(new Command.Respond(incident().key(), kind, "ana", ""));
    }
}

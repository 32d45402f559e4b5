package dev.kvetch.service.paging;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.SavedState;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Webhook;
import dev.kvetch.runtime.feed.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A service that is killed at random, also in the middle of a save or a post, with receivers that fail and hang. A
 * killed one writes and sends nothing more, and the next knows only what was saved.
 */
class KilledServiceTest {
    private static final int RUNS = 200;
    private static final int INTERVAL_SECONDS = 3;
    private static final int TROUBLED_SECONDS = 300;
    private static final int CALM_SECONDS = 240;

    @Test
    void noPageIsLostAndNothingAcknowledgedOrSilencedPagesAnew() {
        List<Run> runs = IntStream.range(0, RUNS).mapToObj(Run::new).toList();
        runs.forEach(Run::play);

        runs.forEach(Run::check);
        assertThat(runs.stream().mapToInt(run -> run.kills).sum()).as("kills").isGreaterThan(3 * RUNS);
        assertThat(runs.stream().mapToInt(run -> run.failedPosts).sum())
                .as("failed posts")
                .isGreaterThan(3 * RUNS);
        assertThat(runs.stream().mapToInt(run -> run.killsAfterQuieting).sum())
                .as("kills after an acknowledgement or a silence")
                .isGreaterThan(RUNS);
    }

    /** @param waiting its queue meanwhile; negative for an outage */
    private record Fault(String replica, int from, int to, int waiting) {}

    private record Heard(String replica, String incident, String event, String id) {
        long raisedAt() {
            return Long.parseLong(id.split("\\.", -1)[1], Character.MAX_RADIX);
        }
    }

    private static final class Run {
        final int seed;
        final Random random;
        final List<Fault> faults;
        final AtomicReference<String> disk = new AtomicReference<>();
        final List<Heard> heard = new ArrayList<>();
        final PagerDutyModel pagerDuty = new PagerDutyModel();
        /** The ids of the incidents that a living service showed as needing attention. */
        final Set<String> owed = new HashSet<>();
        /** When each replica's incident was acknowledged or silenced, with the service's confirmation. */
        final Map<String, Long> quieted = new HashMap<>();

        int second;
        int receiverFailsUntil;
        int kills;
        int killsAfterQuieting;
        int failedPosts;

        Run(int seed) {
            this.seed = seed;
            random = new Random(seed * 7919L);
            faults = List.of(
                    new Fault("a", 20 + random.nextInt(60), 160 + random.nextInt(140), -1),
                    new Fault("b", 20 + random.nextInt(60), 160 + random.nextInt(140), random.nextBoolean() ? 20 : 80));
        }

        void play() {
            while (second < TROUBLED_SECONDS + CALM_SECONDS) {
                new Life().live();
                second += 1 + random.nextInt(30);
            }
        }

        boolean chance(double odds) {
            return second < TROUBLED_SECONDS && random.nextDouble() < odds;
        }

        void check() {
            Map<String, List<Heard>> byIncident =
                    heard.stream().distinct().collect(Collectors.groupingBy(Heard::incident));
            assertThat(byIncident.keySet())
                    .as("seed %d: the incidents that paged", seed)
                    .containsAll(owed);
            byIncident.forEach((incident, messages) -> assertThat(
                            messages.stream().map(Heard::event).collect(joining(" ")))
                    .as("seed %d: %s", seed, messages)
                    .matches("opened( changed)*( acknowledged)? resolved"));
            assertThat(byIncident.values())
                    .as("seed %d: one id for each fault", seed)
                    .map(messages -> messages.get(0).replica())
                    .doesNotHaveDuplicates();
            assertThat(heard)
                    .as("seed %d: quieted at %s", seed, quieted)
                    .noneMatch(message -> message.event().matches("opened|changed")
                            && message.raisedAt() > quieted.getOrDefault(message.replica(), Long.MAX_VALUE));
            assertThat(pagerDuty.open)
                    .as("seed %d: left open at PagerDuty", seed)
                    .isEmpty();
            assertThat(pagerDuty.rang.size())
                    .as("seed %d: PagerDuty rang", seed)
                    .isGreaterThanOrEqualTo(byIncident.size());
        }

        private final class Life extends MemoryStore implements Transport {
            boolean dead;

            Life() {
                super(disk);
            }

            void live() {
                PagedSite site = new PagedSite(
                        PagedSite.site(
                                PagedSite.receiver(Receiver.Kind.WEBHOOK, "http://127.0.0.1:1/hook"),
                                PagedSite.receiver(
                                        Receiver.Kind.PAGERDUTY,
                                        "http://127.0.0.1:1?routing_key=" + PagerDutyModel.KEY)),
                        this,
                        this,
                        Script.START + 1000L * second);
                for (; !dead && second < TROUBLED_SECONDS + CALM_SECONDS; second += INTERVAL_SECONDS) {
                    site.now = Script.START + 1000L * second;
                    receiverFailsUntil = chance(0.05) ? second + random.nextInt(60) : receiverFailsUntil;
                    scrape(site);
                    site.incidents().stream()
                            .filter(incident -> incident.state() == Incident.State.OPEN)
                            .forEach(incident -> handle(site, incident));
                    dead |= chance(0.03);
                }
                kills += dead ? 1 : 0;
                killsAfterQuieting += dead && !quieted.isEmpty() ? 1 : 0;
            }

            private void scrape(PagedSite site) {
                for (Fault fault : faults) {
                    int waiting = second >= fault.from() && second < fault.to() ? fault.waiting() : 0;
                    if (waiting < 0) {
                        site.fails(fault.replica());
                    } else {
                        site.answers(fault.replica(), "model-" + fault.replica(), waiting);
                    }
                }

                site.endRound();
            }

            private void handle(PagedSite site, Incident incident) {
                long now = site.feed.runner.now();
                if (!dead
                        && !incident.isUnconfirmed()
                        && site.feed.pipeline.alerts().state(now).needsAttention(incident)) {
                    owed.add(incident.key());
                }
                // One that has yet to reach its worst would rightly page again.
                boolean atWorst = incident.severity() == Severity.CRITICAL
                        || faults.get(1).waiting() == 20;
                if (atWorst
                        && incident.severity() != Severity.INFO
                        && now - incident.opened() > 10_000
                        && !quieted.containsKey(incident.source())
                        && chance(0.06)) {
                    site.send(
                            random.nextBoolean()
                                    ? Command.Respond.acknowledge(incident, "ana")
                                    : new Command.AddSilence(Silence.of(
                                            incident,
                                            "ana",
                                            "",
                                            new Span(
                                                    now,
                                                    now + Duration.ofHours(8).toMillis()))));
                    if (!dead) {
                        quieted.put(incident.source(), now);
                    }
                }
            }

            @Override
            public void save(SavedState state) {
                dead |= chance(0.02);
                if (!dead) {
                    super.save(state);
                }
                dead |= chance(0.02);
            }

            @Override
            public Optional<Webhook.Failure> post(HttpUrl url, Access access, String json, List<String> secrets) {
                dead |= chance(0.02);
                boolean fails = second < receiverFailsUntil;
                // One that hangs may have taken the post all the same.
                boolean hangs = chance(0.2);
                if (!dead && !fails && (!hangs || random.nextBoolean())) {
                    take(url, JsonMapper.shared().readTree(json));
                }
                dead |= chance(0.02);
                failedPosts += fails || hangs ? 1 : 0;
                return Optional.of(new Webhook.Failure("no answer", true, Optional.empty()))
                        .filter(failure -> dead || fails || hangs);
            }

            private void take(HttpUrl url, JsonNode body) {
                if (url.encodedPath().equals("/hook")) {
                    heard.add(new Heard(
                            body.at("/incident/source").asString(),
                            body.at("/incident/id").asString(),
                            body.path("event").asString(),
                            body.path("message_id").asString()));
                } else {
                    assertThat(pagerDuty.accept(body)).isEqualTo(202);
                }
            }
        }
    }
}

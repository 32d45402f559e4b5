package dev.kvetch.service.paging;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.TestServer;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.net.Http;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.storage.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Against mocks that answer as each receiver's documentation says, over real HTTP and on a virtual clock. */
class DeliveryTest {
    private static final int UNTIL_RESOLVED = 150;

    private final TestServer server = new TestServer().on("/in", TestServer.answer(200, "text/plain", "ok"));
    private final Http http = new Http();

    DeliveryTest() throws IOException {}

    @AfterEach
    void close() {
        server.close();
        http.close();
    }

    private Receiver receiver(Receiver.Kind kind) {
        return PagedSite.receiver(kind, "http://" + server.address() + "/in");
    }

    private PagedSite paging(Receiver... receivers) {
        return new PagedSite(Transport.over(http), receivers).up(3);
    }

    private PagedSite paging(Site site) {
        return new PagedSite(site, StateStore.NONE, Transport.over(http), Script.START).up(3);
    }

    private List<JsonNode> bodies() {
        return server.seen.stream()
                .map(seen -> JsonMapper.shared().readTree(seen.body()))
                .toList();
    }

    private List<String> field(String pointer) {
        return bodies().stream().map(body -> body.at(pointer).asString()).toList();
    }

    private static HttpHandler limited(String retryAfter) {
        return exchange -> {
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            TestServer.answer(429, "text/plain", "rate_limited").handle(exchange);
        };
    }

    @Test
    void aWebhookHearsAnIncidentsWholeLifeUnderOneId() {
        PagedSite site = paging(receiver(Receiver.Kind.WEBHOOK))
                .queueing(20, 40)
                .queueing(80, 30)
                .respond(Response.Kind.ACKNOWLEDGED)
                .up(UNTIL_RESOLVED);

        assertThat(field("/event")).containsExactly("opened", "changed", "acknowledged", "resolved");
        assertThat(field("/incident/id")).containsOnly(site.incident().key());
        assertThat(field("/site")).containsOnly("lab");
        assertThat(bodies().get(2).at("/incident/acknowledged/by").asString()).isEqualTo("ana");
        assertThat(field("/message_id")).doesNotHaveDuplicates();
    }

    @Test
    void theReleasedWebhookKeepsToItsOccasions() {
        paging(PagedSite.site()
                        .withWebhook(Optional.of(receiver(Receiver.Kind.WEBHOOK).url())))
                .queueing(20, 40)
                .queueing(80, 30)
                .respond(Response.Kind.ACKNOWLEDGED)
                .respond(Response.Kind.HANDED_BACK)
                .up(UNTIL_RESOLVED);

        assertThat(field("/text")).map(text -> text.split(" ", -1)[0]).containsExactly("WARNING", "CRITICAL");
    }

    @Test
    void aReceiverThatWasDownGetsEveryMessageInOrderAndHearsThatTheyAreLate() {
        server.on("/in", TestServer.answer(500, "text/plain", "rollup_error"));
        PagedSite site = paging(receiver(Receiver.Kind.SLACK))
                .down(10)
                .respond(Response.Kind.ACKNOWLEDGED)
                .up(UNTIL_RESOLVED);

        assertThat(site.feed.runner.warnings())
                .singleElement()
                .asString()
                .startsWith("Pages to slack are not getting through: HTTP 500 (rollup_error)");
        assertThat(site.notifier.statuses().get(0).waiting()).isEqualTo(3);
        assertThat(server.seen).as("it backs off").hasSizeBetween(7, 14);

        server.seen.clear();
        server.on("/in", TestServer.answer(200, "text/plain", "ok"));
        site.up(40);

        assertThat(field("/text"))
                .satisfiesExactly(
                        opened -> assertThat(opened)
                                .startsWith(":red_circle: Critical: Cannot scrape a")
                                .contains("could not be delivered until now"),
                        taken -> assertThat(taken).contains("Acknowledged by ana"),
                        ended -> assertThat(ended).startsWith(":white_check_mark: Resolved after"));
        assertThat(site.feed.runner.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retryAfterIsObeyedAsSecondsAndAsADate(boolean asDate) {
        server.on(
                "/in",
                limited(
                        asDate
                                ? DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                        ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(100))
                                : "100"));
        PagedSite site = paging(receiver(Receiver.Kind.SLACK)).down(60);
        assertThat(server.seen).hasSize(1);

        server.on("/in", TestServer.answer(200, "text/plain", "ok"));
        site.down(50);

        assertThat(server.seen).hasSize(2);
    }

    @Test
    void aFinalRefusalIsShownWithoutTheSecretAndHoldsUpNothing() {
        server.on(
                "/services/T0000SECRET",
                TestServer.answer(404, "text/plain", "channel_not_found for /services/T0000SECRET"));
        PagedSite site = paging(
                        PagedSite.receiver(Receiver.Kind.SLACK, "http://" + server.address() + "/services/T0000SECRET"))
                .down(60);

        assertThat(server.seen).hasSize(1);
        assertThat(site.feed.runner.warnings())
                .singleElement()
                .asString()
                .contains("refused", "HTTP 404", "channel_not_found")
                .doesNotContain("SECRET");
        assertThat(site.notifier.statuses().get(0))
                .extracting(ReceiverStatus::waiting, ReceiverStatus::dropped)
                .containsExactly(0, 1L);
    }

    @Test
    void slackGetsOneMessageASecond() {
        PagedSite site = paging(receiver(Receiver.Kind.SLACK)).down(10);
        IntStream.range(0, 2)
                .forEach(turn -> site.respond(Response.Kind.ACKNOWLEDGED).respond(Response.Kind.HANDED_BACK));

        assertThat(server.seen).hasSize(2);
        site.down(2);
        assertThat(server.seen).hasSizeBetween(3, 4);
        site.down(6);
        assertThat(server.seen).hasSize(5);
    }

    @Test
    void aPageHasTheCauseTheRootTheEvidenceTheFirstActionAndTheId() throws IOException {
        PagedSite site = new PagedSite(Transport.over(http), receiver(Receiver.Kind.SLACK));
        RecordingReader.read(Fixtures.resource("traces/vllm-03.jsonl.gz"), input -> {
            site.feed.give(input);
            site.feed.endRound();
        });
        Incident incident = site.incident();

        assertThat(field("/text").get(0))
                .hasSizeLessThan(900)
                .contains("Overload on vllm-0", "\n• Arrival", "\nDo first: ", "Incident " + incident.key() + " · lab");
    }

    @ParameterizedTest
    @EnumSource(names = {"SLACK", "TEAMS", "WEBHOOK"})
    void aNameFromOutsideCallsNobodyAndIsNoLink(Receiver.Kind kind) {
        PagedSite site = paging(receiver(kind));
        site.rounds(5, () -> {
            site.answers("a", "m", 0);
            site.fails("@channel <!here> <at>x</at> [pay](http://b.example) *x*");
        });
        String text = bodies().get(0).findValuesAsString("text").get(0);

        assertThat(text).contains("channel", "here").doesNotContain("<!here>", "<at>");
        switch (kind) {
            case SLACK -> assertThat(text).doesNotContain("@channel").contains("`[pay](http://b.example)`", "`*x*`");
            case TEAMS -> assertThat(text).doesNotContain("](");
            default -> assertThat(text).doesNotContain("@channel");
        }
    }

    @Test
    void teamsGetsAnAdaptiveCardThatFitsItsLimit() {
        server.on("/in", TestServer.answer(202, "text/plain", ""));
        PagedSite site = paging(receiver(Receiver.Kind.TEAMS));
        site.rounds(40, () -> site.answers("語".repeat(300), "語".repeat(200), 80));
        JsonNode card = bodies().get(0).at("/attachments/0");

        assertThat(bodies().get(0).path("type").asString()).isEqualTo("message");
        assertThat(card.path("contentType").asString()).isEqualTo("application/vnd.microsoft.card.adaptive");
        assertThat(card.path("contentUrl").isNull()).isTrue();
        assertThat(card.at("/content/type").asString()).isEqualTo("AdaptiveCard");
        assertThat(card.at("/content/body").valueStream())
                .hasSizeGreaterThan(2)
                .allMatch(block -> block.path("wrap").asBoolean());
        assertThat(server.seen.get(0).body()).hasSizeLessThan(20_000);
        assertThat(site.notifier.statuses().get(0).delivered()).isPositive();
    }

    @Test
    void pagerDutyRingsAgainWhenAnAcknowledgedIncidentGrowsWorseAndKeepsNothingOpen() {
        PagerDutyModel pagerDuty = new PagerDutyModel();
        server.on(
                "/v2/enqueue",
                exchange -> TestServer.answer(
                                pagerDuty.accept(bodies().get(bodies().size() - 1)), "application/json", "{}")
                        .handle(exchange));
        PagedSite site = paging(PagedSite.receiver(
                        Receiver.Kind.PAGERDUTY, "http://" + server.address() + "?routing_key=" + PagerDutyModel.KEY))
                .queueing(20, 40)
                .respond(Response.Kind.ACKNOWLEDGED)
                .queueing(20, 2);
        assertThat(pagerDuty.open).containsExactly(Map.entry(site.incident().key(), "acknowledged"));

        site.queueing(80, 30);
        assertThat(pagerDuty.rang).map(summary -> summary.split("\\W", -1)[0]).containsExactly("Warning", "Critical");
        assertThat(pagerDuty.open.values()).containsExactly("triggered");

        site.up(UNTIL_RESOLVED);
        assertThat(pagerDuty.open).isEmpty();
    }

    @Test
    void receiversAreChosenBySeverityAndModel() {
        BiFunction<Severity, String, Receiver> taking = (severity, model) -> {
            server.on("/" + severity.id() + model, TestServer.answer(200, "text/plain", ""));
            return new Receiver(
                    severity.id() + model,
                    Receiver.Kind.WEBHOOK,
                    new Secret.Open("http://" + server.address() + "/" + severity.id() + model),
                    Access.OPEN,
                    severity,
                    Set.of(model),
                    Optional.empty(),
                    Receiver.AlertmanagerOptions.USUAL);
        };
        paging(
                        taking.apply(Severity.WARNING, "m"),
                        taking.apply(Severity.CRITICAL, "m"),
                        taking.apply(Severity.WARNING, "other"))
                .queueing(20, 40)
                .queueing(80, 30)
                .up(UNTIL_RESOLVED);

        assertThat(server.seen)
                .map(seen -> seen.path() + " "
                        + JsonMapper.shared()
                                .readTree(seen.body())
                                .path("event")
                                .asString())
                .containsExactly(
                        "/warningm opened",
                        "/warningm changed",
                        "/criticalm opened",
                        "/warningm resolved",
                        "/criticalm resolved");
    }

    @Test
    void plannedWorkIsSilentFromItsStartToItsEndAndOnlyForItsModel() {
        PagedSite site = paging(receiver(Receiver.Kind.WEBHOOK));
        site.send(new Command.AddSilence(Silence.planned(
                Set.of(), Set.of("m"), "ana", "drivers", new Span(site.now + 10_000, site.now + 100_000))));
        site.rounds(15, () -> site.answers("b", "other", 0)).rounds(60, () -> {
            site.answers("a", "m", 80);
            site.answers("b", "other", 80);
        });
        assertThat(field("/incident/source")).containsOnly("b");

        site.queueing(80, 30);
        assertThat(field("/incident/source")).contains("a");
    }

    @Test
    void waitingPagesFollowACorrectedUrlAndANewReceiverHearsOfWhatIsOpen() throws IOException {
        PagedSite site = paging(PagedSite.receiver(Receiver.Kind.WEBHOOK, "http://" + TestServer.deadAddress()))
                .down(60);

        site.send(new Command.Configure(PagedSite.site(receiver(Receiver.Kind.WEBHOOK), receiver(Receiver.Kind.SLACK))))
                .down(2);

        assertThat(field("/text")).hasSize(2).allMatch(text -> text.contains("Cannot scrape a"));
    }

    @Test
    void theHeartbeatNeedsAPipelineThatMovesAndPagesThatGetThrough() throws IOException {
        Site dead = PagedSite.site(PagedSite.receiver(Receiver.Kind.WEBHOOK, "http://" + TestServer.deadAddress()));
        PagedSite site = paging(dead.withPaging(dead.paging()
                        .withHeartbeat(Optional.of(new Paging.Heartbeat(
                                receiver(Receiver.Kind.WEBHOOK).url(), Duration.ofMinutes(1))))))
                .up(127);
        assertThat(server.seen).hasSize(3);

        site.now += 120_000;
        site.answers("a", "m", 0);
        assertThat(server.seen).as("no round has ended").hasSize(3);

        site.down(660);
        server.seen.clear();
        site.down(130);
        assertThat(server.seen).isEmpty();
        assertThat(site.feed.runner.warnings()).anyMatch(warning -> warning.startsWith("The heartbeat is held back"));
    }

    @Test
    void aTestPageSaysWhichReceiversTookIt() throws IOException {
        PagedSite site = paging(
                receiver(Receiver.Kind.SLACK),
                PagedSite.receiver(Receiver.Kind.TEAMS, "http://" + TestServer.deadAddress()));

        assertThat(site.notifier.test(Optional.empty(), "ana").join())
                .map(ReceiverStatus.Tested::describe)
                .containsExactly(
                        "slack took the test page. Check that it arrives.",
                        "teams did not take the test page: connection refused.");
        assertThat(field("/text"))
                .singleElement()
                .asString()
                .contains("Test page from Kvetch for lab", "ana sent this");
    }

    @Test
    void aFullOutboxDropsWhatIsOverBeforeWhatIsOpen() {
        PagedSite site = paging().down(5);
        Incident open = site.incident();
        MessageQueue queue = new MessageQueue(new Outbox("w", "webhook", List.of(), Map.of(), 0));
        Protocol.Context context = new Protocol.Context(receiver(Receiver.Kind.WEBHOOK), "", Times.UTC, 0);
        queue.offer(new Alert(Alert.Kind.OPENED, 0, open, List.of()), new WebhookProtocol(), context);
        for (int i = 1; i <= 600; i++) {
            Incident brief = new Incident(
                    i,
                    open.sources(),
                    i,
                    open.closed(),
                    open.verdicts(),
                    open.explanation(),
                    List.of(),
                    Optional.empty(),
                    Details.none(i, "b"));
            queue.offer(new Alert(Alert.Kind.OPENED, i, brief, List.of()), new WebhookProtocol(), context);
            queue.followUp(new Alert(Alert.Kind.RESOLVED, i, brief, List.of()));
        }

        assertThat(queue.saved().waiting())
                .hasSize(MessageQueue.MOST_WAITING)
                .first()
                .matches(message -> message.alert().incident().equals(open));
        assertThat(queue.overflowed()).isEqualTo(201);
    }
}

package dev.kvetch.service.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.cli.InProcess;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.AbsenceWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Incidents;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.RemoteHistory;
import dev.kvetch.service.client.RemoteJobs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A service as its consoles, scripts and Prometheus meet it. */
class ServiceTest {
    private static final String ACT = "token-for-acting-01234";
    private static final View FLEET = new View(Scope.FLEET, Duration.ofMinutes(2));

    @TempDir
    Path folder;

    private RunningService service;
    private final List<RemoteFeed> feeds = new ArrayList<>();

    private record Attached(RemoteFeed feed, Feed.Snapshots snapshots, AtomicReference<Snapshot> newest) {
        Snapshot until(Predicate<Snapshot> wanted) {
            return await().atMost(Duration.ofMinutes(1))
                    .until(newest::get, snapshot -> snapshot != null && wanted.test(snapshot));
        }
    }

    @BeforeEach
    void start() throws IOException {
        service = new RunningService(folder, RunningService.listening("", ACT));
    }

    @AfterEach
    void stop() {
        feeds.forEach(RemoteFeed::close);
        service.close();
    }

    private Attached attach(String user) throws IOException {
        RemoteFeed feed = service.attach(user, ACT);
        feeds.add(feed);
        AtomicReference<Snapshot> newest = new AtomicReference<>();
        Feed.Snapshots snapshots = feed.snapshots(Duration.ZERO, Runnable::run, newest::set);
        snapshots.look(FLEET);
        feed.start();
        return new Attached(feed, snapshots, newest);
    }

    private String get(String path) throws IOException {
        try (InputStream in = URI.create(service.url() + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private InProcess.Output run(String... words) throws IOException {
        Path token = Files.writeString(folder.resolve("token"), "\uFEFF" + ACT + "\r\n");
        return InProcess.run(
                folder,
                Stream.concat(
                                Stream.of(words),
                                Stream.of(
                                        "--attach", service.url(), "--api-key-file", token.toString(), "--by", "carla"))
                        .toList());
    }

    private static Incident incident(Snapshot snapshot, String id) {
        return Incidents.named(id, snapshot.incidents());
    }

    @Test
    void twoConsolesSeeWhatTheOtherDidEachWithItsOwnView() throws IOException {
        String id = service.outage();
        Attached ana = attach("ana");
        Attached ben = attach("ben");
        ben.snapshots().look(new View(Scope.replica("gpu"), Duration.ofMinutes(15)));

        ana.feed()
                .send(new Command.Respond(id, Response.Kind.ACKNOWLEDGED, "ana", ""))
                .join();
        ana.feed()
                .send(new Command.Mark(new Event(ana.feed().now(), "", Event.Kind.NOTE, "<b>looking</b>")))
                .join();

        Snapshot seen = ben.until(snapshot -> !snapshot.events().isEmpty()
                && snapshot.focus().orElseThrow().trend().size() > 2);
        assertThat(incident(seen, id).acknowledgement()).map(Response::by).hasValue("ana");
        assertThat(seen.events()).map(Event::signed).containsExactly("<b>looking</b> (ana)");
        assertThat(seen.focus().orElseThrow().members())
                .map(ReplicaStatus::name)
                .containsExactly("gpu");
        assertThat(ana.until(any -> true).focus().orElseThrow().members()).hasSize(2);
    }

    @Test
    void theCommandsAcknowledgeSilenceAndNoteAndAllOfItIsInAnExportAndItsReplay() throws IOException {
        String id = service.outage();

        assertThat(run("ack", id.toUpperCase(Locale.ROOT)).out()).startsWith("Acknowledged");
        assertThat(run("note", "--incident", id, "on", "it").status()).isZero();
        assertThat(run("note", "deployed v2").status()).isZero();
        assertThat(run("silence", id, "--for", "8h", "--reason", "moving racks").out())
                .contains("Unreachable on dead", "by carla: moving racks");
        assertThat(run("silence", "--json").out()).contains("\"incident\":\"" + id + "\"");
        assertThat(run("silence", id, "--end").out()).startsWith("Ended");
        assertThat(run("ack", "nope"))
                .extracting(InProcess.Output::status, InProcess.Output::err)
                .asString()
                .contains("1", "the open ones include", id);
        assertThat(run("test-page").out()).contains("webhook took the test page");

        JsonNode listed = JsonMapper.shared().readTree(get("/api/v1/incidents/" + id));
        assertThat(listed.at("/acknowledged/by").asString()).isEqualTo("carla");
        assertThat(listed.path("responses").findValuesAsString("kind"))
                .containsExactly("acknowledged", "note", "silenced", "silence-ended");
        assertThat(listed.at("/changes/0/text").asString()).isEqualTo("deployed v2 (carla)");

        // From another process, while the service runs.
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            InProcess.run(
                    folder, List.of("export", "-o", folder.resolve("report.md").toString()));
            assertThat(folder.resolve("report.md"))
                    .content()
                    .contains("Acknowledged by carla", "Note by carla: on it", "Silence ended", "deployed v2 (carla)")
                    .doesNotContain("watching stopped");
        });
        Path recording = folder.resolve("out.jsonl.gz");
        RemoteFeed feed = attach("ana").feed();
        feed.history().orElseThrow().write(Span.ending(feed.now(), Duration.ofMinutes(5)), recording, false, Times.UTC);
        assertThat(InProcess.run(folder, List.of("diagnose", recording.toString()))
                        .out())
                .contains("Acknowledged by carla", "Note by carla: on it");
    }

    @Test
    void aConsoleHasThePastAndSaysWhenItLosesTheServiceWhoseIncidentGoesOn() throws IOException {
        String id = service.outage();
        Attached ana = attach("ana");
        Snapshot before = ana.until(snapshot -> snapshot.scrapes() > 30);

        service.stop();
        await().atMost(Duration.ofMinutes(1)).until(() -> ana.feed().lost().isPresent());
        assertThat(ana.feed().lost().orElseThrow()).contains("is out of reach");
        service.start();
        Snapshot after =
                ana.until(snapshot -> snapshot.time() > before.time() + 500 && snapshot.scrapes() < before.scrapes());
        ana.until(snapshot -> !incident(snapshot, id).isUnconfirmed());

        RemoteHistory history = ana.feed().history().orElseThrow();
        Span all = Span.ending(ana.feed().now(), Duration.ofMinutes(2));
        assertThat(ana.feed().lost()).isEmpty();
        assertThat(history.incidents(all, 10))
                .filteredOn(one -> one.source().equals("dead"))
                .singleElement()
                .matches(one -> one.open() && one.key().equals(id));
        assertThat(history.trend(Scope.replica("gpu"), all))
                .anyMatch(point -> point.time() <= before.time()
                        && point.get(Kpi.OUTPUT_TOKENS).figure() > 0);
        assertThat(history.at(Scope.FLEET, all, before.time())
                        .replica("gpu")
                        .orElseThrow()
                        .readings()
                        .get(Kpi.TTFT))
                .isInstanceOf(Reading.Spread.class);
        assertThat(AbsenceWording.ofService(before, after, history.incidents(all, 10), Times.UTC))
                .contains("The service was restarted", "dead is still open");
        assertThat(service.pages())
                .filteredOn(page -> page.at("/incident/source").asString().equals("dead"))
                .hasSize(1);
    }

    @Test
    void aProbeGoesOutFromTheServiceWithItsKeyAndNoSecretComesBack() throws IOException {
        service.hook.on("/SECRET-hook-path", TestServer.answer(500, "text/plain", "no route for /SECRET-hook-path"));
        service.outage();
        Attached ana = attach("ana");
        Snapshot seen = ana.until(snapshot -> !snapshot.warnings().isEmpty());
        List<ProbeStep> steps = new ArrayList<>();
        ProbePlan plan = new ProbePlan(
                Pairing.NONE,
                ana.feed().site().target("gpu").orElseThrow(),
                Optional.empty(),
                new ProbeSpec(ProbeSpec.Api.CHAT, "m", "hi", 0, 8, Duration.ofSeconds(30)),
                1,
                1);

        ProbeRun run = new RemoteJobs(ana.feed().client(), service.localJobs())
                .probe(plan, ana.feed(), steps::add)
                .result()
                .join();

        assertThat(run.results())
                .singleElement()
                .matches(ProbeResult::ok)
                .extracting(ProbeResult::chunks)
                .isEqualTo(steps.subList(1, steps.size() - 1).stream()
                        .map(step -> ((ProbeStep.Output) step).chunk())
                        .toList());
        assertThat(steps)
                .startsWith(new ProbeStep.Sent(0, ProbeRun.Role.SINGLE, ((ProbeStep.Sent) steps.get(0)).time()))
                .last()
                .isInstanceOf(ProbeStep.Ended.class);
        assertThat(service.engine.seen)
                .filteredOn(request -> request.path().endsWith("/completions"))
                .singleElement()
                .matches(request ->
                        request.headers().getFirst("Authorization").equals("Bearer " + RunningService.ENGINE_KEY));
        try (Stream<Path> state = Files.list(new Home(folder).serviceState())) {
            assertThat(List.of(
                            run,
                            ana.feed().site(),
                            seen,
                            get("/api/v1/service"),
                            get("/api/v1/receivers"),
                            get("/api/v1/incidents"),
                            get("/metrics"),
                            service.log,
                            state.map(Fixtures::text).toList()))
                    .allSatisfy(shown -> assertThat(shown.toString()).doesNotContain("SECRET", ACT));
        }
    }

    @Test
    void aBadSiteFileNamesItsLineAndLeavesTheOldOneRunningUntilItIsMended() throws IOException {
        service.outage();
        String good = Files.readString(service.siteFile);
        Attached ana = attach("ana");

        Files.writeString(service.siteFile, good.replace("interval", "intervall"));
        Snapshot warned = ana.until(snapshot -> !snapshot.warnings().isEmpty());
        assertThat(warned.warnings().get(0)).contains("was not reloaded", "site.yaml:2:", "intervall");
        assertThat(get("/metrics")).contains("kvetch_site_reload_successful 0");
        ana.until(snapshot -> snapshot.scrapes() > warned.scrapes() + 2);

        Files.writeString(service.siteFile, good.replace("dead=", "other=") + "gpu-price: 2\n");
        ana.until(snapshot -> snapshot.warnings().isEmpty()
                && snapshot.replica("other").isPresent()
                && snapshot.replica("dead").isEmpty());
        assertThat(ana.feed().site().gpuPrice()).hasValue(2);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(service.pages())
                        .map(page -> page.path("text").asString())
                        .contains("Closed, since it is no longer watched: Cannot scrape dead"));
    }

    @Test
    void itsMetricsHoldItsVerdictsAndItsFailedDeliveriesAndPromtoolAcceptsThem()
            throws IOException, InterruptedException {
        service.hook.on("/SECRET-hook-path", TestServer.answer(503, "text/plain", ""));
        String id = service.outage();

        String page = await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> get("/metrics"),
                        text -> text.contains("kvetch_receiver_failing{kind=\"webhook\",receiver=\"webhook\"} 1"));

        assertThat(page)
                .contains(
                        "kvetch_incident_info{cause=\"unreachable\",id=\"" + id
                                + "\",model=\"\",severity=\"critical\",source=\"dead\",state=\"open\"} 1",
                        "kvetch_target_up{target=\"dead\"} 0",
                        "kvetch_replica_health{health=\"fine\",model=\"\",replica=\"dead\"} 0",
                        "kvetch_pages_delivered_total{kind=\"webhook\",receiver=\"webhook\"} 0");
        String promtool = System.getProperty("kvetch.promtool", "");
        if (!promtool.isEmpty()) {
            Process check = new ProcessBuilder(promtool, "check", "metrics")
                    .redirectInput(
                            Files.writeString(folder.resolve("page"), page).toFile())
                    .redirectErrorStream(true)
                    .start();
            assertThat(new String(check.getInputStream().readAllBytes(), UTF_8)).isEmpty();
            assertThat(check.waitFor()).isZero();
        }
    }

    @Test
    void watchAttachesTooAndAGateFailsOnTheServicesIncident() throws IOException {
        String id = service.outage();

        InProcess.Output watched = run("watch", "--json", "--for", "1s", "--fail-on", "critical");

        assertThat(watched.status()).isEqualTo(1);
        assertThat(watched.out().lines())
                .isNotEmpty()
                .allMatch(line -> line.contains("\"id\":\"" + id + "\"") && line.contains("\"engine\":\"vllm\""));
        assertThat(run("watch", "gpu-3:8000").err()).contains("a target belongs to kvetch serve");
    }
}

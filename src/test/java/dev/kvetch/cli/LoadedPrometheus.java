package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kvetch.Fixtures;
import dev.kvetch.Served;
import dev.kvetch.TestServer;
import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.metric.Span;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A real Prometheus on loopback, which holds real vLLM recordings as its past and scrapes one of them live. */
final class LoadedPrometheus {
    static final List<String> TRACES = List.of("vllm-03", "vllm-07", "vllm-08", "vllm-09");
    static final String ODD = "a\"b\\c.*|(d";

    /** When every stored recording ends. */
    final long end = System.currentTimeMillis() - 20 * 60_000;

    final Span longSpan =
            Span.ending(end / 3_600_000 * 3_600_000 - Duration.ofDays(2).toMillis(), Duration.ofHours(6));
    final TestServer live = new TestServer();
    final String url;
    private final Path folder;
    private final Process prometheus;

    LoadedPrometheus(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        storePast();
        configureScrapes();
        String address = TestServer.deadAddress();
        url = "http://" + address + "/base";
        prometheus = new ProcessBuilder(
                        System.getProperty("kvetch.prometheus"),
                        "--config.file=p.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=" + address,
                        "--web.external-url=" + url,
                        "--query.max-samples=60000")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> Run.of("diagnose", "--prometheus", url, "--selector", "job=live", "--from", "1m", "--json")
                        .out()
                        .matches("(?s).*\"scrapes\":\\d\\d.*"));
    }

    void stop() throws InterruptedException {
        prometheus.destroyForcibly().waitFor();
        live.close();
    }

    private void storePast() throws IOException, InterruptedException {
        Map<String, List<String>> families = new TreeMap<>();
        for (String trace : TRACES) {
            // The first is stored as a Prometheus 3 would, with underscores, and under labels that are not plain.
            stored(
                    trace,
                    trace.equals("vllm-03")
                            ? "job=" + LabelMatcher.quoted(ODD) + ",instance=\"10.0.0.3:8000\",pod=\"vllm-03\""
                            : "job=\"llm\",instance=\"" + trace + "\"",
                    trace.equals("vllm-03"),
                    families);
        }
        // One answered as an engine half an hour before the end, and the other was never one.
        families.get("vllm:num_requests_running")
                .add("vllm:num_requests_running{job=\"dead\",instance=\"engine\"} 1 " + (end / 1000 - 1800));
        for (String instance : List.of("engine", "other")) {
            LongStream.range(0, 30)
                    .forEach(i -> families.get("up")
                            .add("up{job=\"dead\",instance=\"" + instance + "\"} 0 " + (end / 1000 - 300 + 10 * i)));
        }
        storeFailing("well", 0, families);
        storeFailing("bad", 4, families);
        storeFailing("worse", 8, families);
        storeCluster(families);
        load(families);
        load(longSpan());
    }

    private void load(Map<String, List<String>> families) throws IOException, InterruptedException {
        Files.writeString(
                folder.resolve("in.txt"),
                families.values().stream().flatMap(List::stream).collect(joining("\n", "", "\n# EOF\n")));
        assertThat(new ProcessBuilder(
                                System.getProperty("kvetch.promtool"),
                                "tsdb",
                                "create-blocks-from",
                                "openmetrics",
                                "in.txt",
                                "data")
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor())
                .isZero();
    }

    /**
     * Six hours of three replicas, two days ago, scraped every 30 s. One is slow for ten minutes and later restarts with
     * another setting. One is there for the middle two hours only.
     */
    private Map<String, List<String>> longSpan() {
        Map<String, List<String>> families = new TreeMap<>();
        for (String instance : List.of("steady", "troubled", "passing")) {
            Served replica = new Served("m");
            for (int scrape = 0; scrape <= 720; scrape++) {
                long time = longSpan.from() + 30_000L * scrape + 7000;
                boolean troubled = instance.equals("troubled");
                int slow = troubled && scrape > 203 && scrape <= 223 ? 40 : 0;
                replica.serve(60 - slow, slow);
                if (troubled && scrape == 507) {
                    replica.restart(time, "0.5");
                }
                if (!instance.equals("passing") || (scrape >= 251 && scrape <= 489)) {
                    (replica.page() + "up{job=\"long\"} 1")
                            .lines()
                            .filter(line -> !line.startsWith("#"))
                            .forEach(line -> families.computeIfAbsent(
                                            line.substring(0, line.indexOf('{')), name -> new ArrayList<>())
                                    .add(line.replace("{job=\"long\"", "{")
                                                    .replace("{", "{job=\"long\",instance=\"" + instance + "\",")
                                                    .replace(",}", "}")
                                            + " " + time / 1000));
                }
            }
        }
        return families;
    }

    /** It ends ten requests in ten seconds, and for a while answers so many more with a 500, which vLLM counts under no model. */
    private void storeFailing(String instance, int failures, Map<String, List<String>> families) {
        String whose = "{job=\"failing\",instance=\"" + instance + "\"";
        for (int scrape = 0; scrape < 30; scrape++) {
            String time = " " + (end / 1000 - 300 + 10L * scrape);
            for (String line : List.of(
                    "up" + whose + "} 1",
                    "vllm:num_requests_running" + whose + ",model_name=\"m\"} 1",
                    "vllm:generation_tokens_total" + whose + ",model_name=\"m\"} " + 500 * scrape,
                    "vllm:request_success_total" + whose + ",model_name=\"m\",finished_reason=\"stop\"} " + 10 * scrape,
                    "vllm:request_success_total" + whose + ",model_name=\"m\",finished_reason=\"error\"} 0",
                    "http_requests_total" + whose + ",handler=\"/v1/completions\",status=\"5xx\"} "
                            + failures * Math.max(0, Math.min(scrape, 14) - 6))) {
                families.computeIfAbsent(line.substring(0, line.indexOf('{')), name -> new ArrayList<>())
                        .add(line + time);
            }
        }
    }

    /** A Deployment is scaled at the 8th scrape, and from the 15th to the 22nd it has a new pod with a new image beside the old. */
    private void storeCluster(Map<String, List<String>> families) {
        String exporter =
                "{job=\"ksm\",instance=\"ksm\",pod=\"ksm-0\",namespace=\"monitoring\",exported_namespace=\"llm\",";
        for (int scrape = 0; scrape < 30; scrape++) {
            List<String> lines = new ArrayList<>();
            for (String workload : List.of("chat", "unrelated")) {
                String whose = exporter + "deployment=\"" + workload + "\"} ";
                lines.add("kube_deployment_spec_replicas" + whose + (scrape < 8 ? 1 : 2));
                lines.add("kube_deployment_status_replicas" + whose + 2);
                lines.add("kube_deployment_status_replicas_updated" + whose + (scrape >= 15 && scrape < 22 ? 1 : 2));
            }
            for (int version = 1; version <= (scrape < 16 ? 1 : 2); version++) {
                String pod = "\"chat-6d5f7b" + "bc".charAt(version - 1) + "-x2k9z\"";
                String whose =
                        "{job=\"cluster\",namespace=\"llm\",zone=\"z1\",instance=\"i" + version + "\",pod=" + pod;
                lines.add("up" + whose + "} 1");
                lines.add("vllm:num_requests_running" + whose + ",model_name=\"m\"} 0");
                lines.add("kube_pod_info" + exporter + "exported_pod=" + pod
                        + ",created_by_kind=\"ReplicaSet\",node=\"n" + version + "\"} 1");
                lines.add("kube_pod_container_info" + exporter + "exported_pod=" + pod
                        + ",container=\"vllm\",image=\"vllm:v" + version + "\"} 1");
            }
            String kept = "{job=\"stateful\",namespace=\"llm\",instance=\"s\",pod=\"big-0\"";
            lines.add("up" + kept + "} 1");
            lines.add("vllm:num_requests_running" + kept + ",model_name=\"m\"} 0");
            lines.add("kube_pod_container_info" + exporter + "exported_pod=\"big-0\",container=\"vllm\",image=\"vllm:v"
                    + (scrape < 20 ? 1 : 2) + "\"} 1");
            for (String line : lines) {
                families.computeIfAbsent(line.substring(0, line.indexOf('{')), name -> new ArrayList<>())
                        .add(line + " " + (end / 1000 - 300 + 10L * scrape));
            }
        }
    }

    private void configureScrapes() throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-09");
        long began = System.currentTimeMillis();
        live.on(
                "/metrics",
                exchange -> TestServer.metrics(bodies.get(
                                (int) Math.min(bodies.size() - 1, (System.currentTimeMillis() - began) / 1000)))
                        .handle(exchange));
        Files.writeString(
                folder.resolve("p.yml"),
                "scrape_configs: [{job_name: live, scrape_interval: 1s, static_configs: [{targets: ['" + live.address()
                        + "'], labels: {engine: clash}}]}, {job_name: samples, scrape_interval: 1s, static_configs: ["
                        + serveSamples() + "]}]");
    }

    /** The published scrapes of every engine, where there are any, each as a target that is named for its file. */
    private String serveSamples() {
        if (System.getProperty("kvetch.shared", "").isEmpty()) {
            return "";
        }
        return Stream.of(Fixtures.shared("samples/engines").toFile().list((parent, name) -> name.endsWith(".prom")))
                .map(name -> {
                    live.on("/" + name, TestServer.metrics(Fixtures.text(Fixtures.shared("samples/engines/" + name))));
                    return "{targets: ['%s'], labels: {instance: %s, __metrics_path__: /%2$s}}"
                            .formatted(live.address(), name);
                })
                .collect(joining(", "));
    }

    private void stored(String trace, String labels, boolean underscores, Map<String, List<String>> families)
            throws IOException {
        List<Scrape> scrapes = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), entry -> scrapes.add((Scrape) entry));
        for (Scrape scrape : scrapes) {
            String time = " "
                    + BigDecimal.valueOf(
                                    scrape.time()
                                            - scrapes.get(scrapes.size() - 1).time()
                                            + end,
                                    3)
                            .toPlainString();
            families.computeIfAbsent("up", name -> new ArrayList<>()).add("up{" + labels + "} 1" + time);
            new String(((Scrape.Body) scrape).text(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("vllm:") && !line.contains("_created"))
                    .forEach(line -> {
                        String name = line.substring(0, line.indexOf('{')).replace(":", underscores ? "_" : ":");
                        families.computeIfAbsent(name, unused -> new ArrayList<>())
                                .add(name + "{" + labels + "," + line.substring(line.indexOf('{') + 1) + time);
                    });
        }
    }
}

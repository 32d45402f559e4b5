package dev.kvetch.ingest.discovery;

import dev.kvetch.config.profile.Platform;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The pods of a namespace, each scraped through the API server, so that no pod's own address need be reachable. */
final class KubernetesPods implements Discovery {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern ACCELERATOR = Pattern.compile("gpu|/mig-|/tpu|gaudi|neuron");
    private static final int PAGE = 250;
    private static final int MOST_PAGES = 100;

    private final Target source;
    private final DiscoveryConfig config;
    private final Http http;
    private final Platform platform;
    /** A pod that is still loading its model is not a target yet. One that was ready and is not any more has a fault. */
    private Set<String> onceReady = Set.of();

    KubernetesPods(Target source, Http http, Platform platform) {
        this.platform = platform;
        this.source = source;
        this.config = source.discovery().orElseThrow();
        this.http = http;
    }

    @Override
    public List<Target> find() throws ProblemException {
        Map<String, Target> found = new LinkedHashMap<>();
        String next = "";
        for (int page = 0; page < MOST_PAGES; page++) {
            JsonNode list = list(next);
            // The server forgets a listing after a few minutes, and then it has to begin again.
            if (list.path("code").asInt(0) == 410) {
                found.clear();
                next = "";
                continue;
            }
            list.path("items")
                    .forEach(pod -> target(pod)
                            .ifPresent(
                                    target -> found.put(pod.at("/metadata/uid").asString(target.name()), target)));
            next = list.at("/metadata/continue").asString("");
            if (next.isEmpty()) {
                onceReady = Set.copyOf(found.keySet());
                return List.copyOf(found.values());
            }
        }
        throw Discovery.problem("its list of pods has more than " + MOST_PAGES + " pages", "Give a narrower selector.");
    }

    @Override
    public Duration every() {
        return Duration.ofSeconds(5);
    }

    private JsonNode list(String next) throws ProblemException {
        HttpUrl.Builder url = pods().addQueryParameter("limit", String.valueOf(PAGE));
        Map.of("labelSelector", config.selector(), "continue", next).forEach((name, value) -> {
            if (!value.isEmpty()) {
                url.addQueryParameter(name, value);
            }
        });
        Endpoint endpoint = http.endpointOrProblem(source);
        try (Response response = endpoint.get(url.build(), "application/json", TIMEOUT)) {
            if (!response.isSuccessful() && (response.code() != 410 || next.isEmpty())) {
                Problem problem = Problems.of(response, endpoint);
                throw new ProblemException(
                        problem.kind() != Problem.Kind.DENIED
                                ? problem
                                : problem.withAdvice("Your login needs \"list\" on pods and \"get\" on pods/proxy in "
                                        + config.namespace() + "."));
            }
            JsonNode list = JsonMapper.shared().readTree(Endpoint.body(response));
            if (response.isSuccessful() && !list.path("kind").asString("").equals("PodList")) {
                throw notKubernetes();
            }
            return list;
        } catch (JacksonException notJson) {
            throw notKubernetes();
        } catch (IOException failed) {
            Problem problem = Problems.of(failed, endpoint, TIMEOUT);
            throw new ProblemException(
                    problem.reason() == Problem.Reason.CONNECTION_REFUSED
                            ? problem.withAdvice("Start kubectl proxy, which listens on 127.0.0.1:8001.")
                            : problem);
        }
    }

    private Optional<Target> target(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String name = metadata.path("name").asString("");
        boolean ready = pod.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.path("type").asString("").equals("Ready")
                        && condition.path("status").asString("").equals("True"));
        boolean crashed = pod.at("/status/containerStatuses")
                .valueStream()
                .anyMatch(container -> container.path("restartCount").asInt(0) > 0);
        if (!name.matches("[a-z0-9][a-z0-9.-]*")
                || metadata.hasNonNull("deletionTimestamp")
                || !pod.at("/status/phase").asString("").equals("Running")
                || !(ready || crashed || onceReady.contains(metadata.path("uid").asString(name)))) {
            return Optional.empty();
        }
        JsonNode annotations = metadata.path("annotations");
        if (config.port().isEmpty() && servesNoMetrics(pod)) {
            return Optional.empty();
        }
        String scheme = annotations.path("prometheus.io/scheme").asString("").equals("https") ? "https:" : "";
        return port(pod, annotations.path("prometheus.io/port").asString(""))
                .map(port -> source.found(
                                name,
                                new Address(
                                                pods().addPathSegment(scheme + name + ":" + port)
                                                        .addPathSegments("proxy/")
                                                        .build(),
                                                Optional.empty())
                                        .withMetricsAt(annotations
                                                .path("prometheus.io/path")
                                                .asString("/metrics")),
                                source.access(),
                                name)
                        .withDiscovered(declared(pod, port)));
    }

    /** Of its spec, only the node, and the image and known flags of the engine's container. */
    private Declared declared(JsonNode pod, String port) {
        Map<String, String> labels = new HashMap<>();
        JsonNode owner = pod.at("/metadata/ownerReferences/0");
        // A Deployment owns its pods through a ReplicaSet, whose name ends in a hash that each rollout changes.
        String hash = pod.at("/metadata/labels/pod-template-hash").asString("");
        labels.put("workload", owner.path("name").asString("").replaceFirst(Pattern.quote("-" + hash) + "$", ""));
        pod.at("/metadata/labels")
                .properties()
                .forEach(label -> labels.put(label.getKey(), label.getValue().asString("")));
        labels.put("node", pod.at("/spec/nodeName").asString(""));
        List<JsonNode> containers = pod.at("/spec/containers").valueStream().toList();
        Optional<JsonNode> engine = containers.stream()
                .filter(container -> containers.size() == 1
                        || container
                                .path("ports")
                                .valueStream()
                                .anyMatch(one -> String.valueOf(
                                                one.path("containerPort").asInt(0))
                                        .equals(port)))
                .findFirst();
        engine.ifPresent(
                container -> labels.put(Placement.IMAGE, container.path("image").asString("")));
        List<String> arguments = engine.stream()
                .flatMap(container -> Stream.of("command", "args")
                        .flatMap(key -> container.path(key).valueStream()))
                .map(argument -> argument.asString(""))
                .toList();
        return Declarations.ofLabels(labels, platform).over(Declarations.ofArguments(arguments, platform));
    }

    /** A worker of a LeaderWorkerSet holds GPUs and listens on nothing, unless it has a port for each of its ranks. */
    private static boolean servesNoMetrics(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        boolean worker = !metadata.path("labels")
                .path("leaderworkerset.sigs.k8s.io/worker-index")
                .asString("0")
                .equals("0");
        boolean declines = metadata.path("annotations")
                .path("prometheus.io/scrape")
                .asString("")
                .equalsIgnoreCase("false");
        // An engine may say so too, when a PodMonitor scrapes it.
        return (worker && enginePorts(pod).size() <= 1)
                || (declines && pod.at("/spec/containers").valueStream().noneMatch(KubernetesPods::hasGpu));
    }

    /** A sidecar, such as a log shipper, has ports of its own. The engine is the container that has the GPUs. */
    private static List<JsonNode> enginePorts(JsonNode pod) {
        List<JsonNode> engines = pod.at("/spec/containers")
                .valueStream()
                .filter(KubernetesPods::hasGpu)
                .toList();
        return ports(engines.isEmpty() ? pod.at("/spec/containers").valueStream() : engines.stream());
    }

    private static List<JsonNode> ports(Stream<JsonNode> containers) {
        return containers
                .flatMap(container -> container.path("ports").valueStream())
                .toList();
    }

    private static boolean hasGpu(JsonNode container) {
        return !container.at("/resources/claims").isEmpty()
                || container.at("/resources/limits").propertyNames().stream()
                        .anyMatch(name -> ACCELERATOR.matcher(name).find());
    }

    /** The one asked for, else the annotation's, else one named for metrics or HTTP, else the first. */
    private Optional<String> port(JsonNode pod, String annotated) {
        List<JsonNode> ports = config.port().isEmpty()
                ? enginePorts(pod)
                : ports(pod.at("/spec/containers").valueStream());
        Function<String, Stream<String>> named = wanted -> wanted.matches("\\d{1,5}")
                ? Stream.of(wanted)
                : ports.stream()
                        .filter(port -> port.path("name").asString("").matches(wanted))
                        .map(port -> String.valueOf(port.path("containerPort").asInt(0)));
        if (!config.port().isEmpty()) {
            return named.apply(config.port()).findFirst();
        }
        return Stream.of(annotated.matches("\\d{1,5}") ? annotated : "(?!)", ".*metrics.*", "http", ".*", "8000")
                .flatMap(named)
                .findFirst();
    }

    private HttpUrl.Builder pods() {
        return source.server()
                .resolve("/api/v1/namespaces")
                .newBuilder()
                .addPathSegment(config.namespace())
                .addPathSegment("pods");
    }

    private static ProblemException notKubernetes() {
        return Discovery.problem(
                "its answer is not a list of pods",
                "Give the address of kubectl proxy, which is 127.0.0.1:8001 unless you chose another.");
    }
}

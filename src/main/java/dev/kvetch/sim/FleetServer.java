package dev.kvetch.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Serves a simulated fleet on loopback in real time: a port for each replica, and one for the GPU exporter. */
public final class FleetServer implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int LARGEST_REQUEST = 8 * 1024 * 1024;
    private static final int USUAL_MAX_TOKENS = 128;
    private static final List<String> WORDS = List.of(
            ("This answer comes from a simulated engine. The words mean nothing, but their timing does: the request "
                            + "waited in the same queue, shared the same steps and used the same KV cache as all the others.")
                    .split(" ", -1));

    private final SimulatedFleet fleet;
    private final DoubleSupplier clock;
    private final List<HttpServer> servers = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "kvetch-sim");
        thread.setDaemon(true);
        return thread;
    });

    /**
     * @param clock the scenario's time
     * @param firstPort 0 for any free ones
     */
    public FleetServer(SimulatedFleet fleet, DoubleSupplier clock, int firstPort) throws IOException {
        this.fleet = fleet;
        this.clock = clock;
        // Otherwise Nagle's algorithm holds each token back for up to 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        for (int source = 0; source < fleet.sources().size(); source++) {
            int index = source;
            int port = firstPort == 0 ? 0 : firstPort + source;
            try {
                servers.add(HttpServer.create(
                        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 512));
            } catch (IOException taken) {
                close();
                throw new IOException("cannot listen on 127.0.0.1:" + port + ": " + taken.getMessage(), taken);
            }
            servers.get(source).setExecutor(threads);
            servers.get(source).createContext("/", exchange -> handle(index, exchange));
            servers.get(source).start();
        }
    }

    /** Each as {@code name=host:port}. */
    public List<String> targets() {
        return IntStream.range(0, servers.size())
                .mapToObj(i -> fleet.sources().get(i) + "=127.0.0.1:"
                        + servers.get(i).getAddress().getPort())
                .toList();
    }

    @Override
    public void close() {
        servers.forEach(server -> server.stop(0));
        threads.shutdownNow();
    }

    private void handle(int source, HttpExchange exchange) throws IOException {
        try (exchange) {
            Optional<String> metrics = fleet.scrape(source, clock.getAsDouble());
            if (metrics.isEmpty()) {
                return; // A dead replica answers nothing.
            }
            String path = exchange.getRequestURI().getPath();
            boolean engine = source < servers.size() - 1;
            if (path.equals("/metrics") || path.equals("/health")) {
                send(exchange, 200, "text/plain; version=0.0.4", path.equals("/metrics") ? metrics.get() : "\n");
            } else if (engine && path.equals("/v1/models")) {
                send(
                        exchange,
                        200,
                        "application/json",
                        "{\"object\":\"list\",\"data\":[{\"id\":\"" + EngineMetrics.MODEL
                                + "\",\"object\":\"model\",\"owned_by\":\"vllm\"}]}");
            } else if (engine && path.equals("/v1/chat/completions")) {
                chat(source, exchange);
            } else {
                refuse(exchange, 404, "Not Found");
            }
        }
    }

    private void chat(int replica, HttpExchange exchange) throws IOException {
        JsonNode request;
        try {
            request = JSON.readTree(exchange.getRequestBody().readNBytes(LARGEST_REQUEST));
        } catch (JacksonException malformed) {
            refuse(exchange, 400, "The body is not JSON.");
            return;
        }
        int words = request.path("messages")
                .valueStream()
                .mapToInt(message -> new StringTokenizer(message.path("content").toString()).countTokens() + 4)
                .sum();
        int maxTokens = Math.min(1 << 24, request.path("max_tokens").asInt(USUAL_MAX_TOKENS));
        if (!request.path("model").asString(EngineMetrics.MODEL).equals(EngineMetrics.MODEL)) {
            refuse(exchange, 404, "The model does not exist. This server has " + EngineMetrics.MODEL + ".");
        } else if (words == 0 || maxTokens < 1 || !request.path("stream").asBoolean(false)) {
            refuse(exchange, 400, "The simulator takes streamed requests with messages and a positive max_tokens.");
        } else {
            Job job =
                    fleet.submit(replica, clock.getAsDouble(), words, maxTokens).orElse(null);
            if (job == null) {
                refuse(exchange, 400, "The prompt and max_tokens together are longer than this model's context.");
            } else {
                stream(
                        replica,
                        job,
                        exchange,
                        request.path("stream_options").path("include_usage").asBoolean(false));
            }
        }
    }

    private void stream(int replica, Job job, HttpExchange exchange, boolean withUsage) throws IOException {
        try {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            OutputStream out = exchange.getResponseBody();
            for (int sent = 0; ; ) {
                SimulatedFleet.Progress progress = fleet.progress(replica, job, clock.getAsDouble());
                if (progress.generated() > sent) {
                    String text = IntStream.range(sent, progress.generated())
                            .mapToObj(i -> (i == 0 ? "" : " ") + WORDS.get(i % WORDS.size()))
                            .collect(joining());
                    event(
                            out,
                            (sent == 0
                                            ? chunk(
                                                    "[{\"index\":0,\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}]")
                                            : "")
                                    + chunk("[{\"index\":0,\"delta\":{\"content\":\"" + text + "\"}}]"));
                    sent = progress.generated();
                }
                if (!progress.finishReason().isEmpty()) {
                    String usage = chunk("[],\"usage\":{\"prompt_tokens\":" + job.promptTokens
                            + ",\"completion_tokens\":" + sent + "}");
                    event(
                            out,
                            chunk("[{\"index\":0,\"delta\":{},\"finish_reason\":\"" + progress.finishReason() + "\"}]")
                                    + (withUsage ? usage : "") + "data: [DONE]\n\n");
                    return;
                }
                TimeUnit.MICROSECONDS.sleep(Math.max(200, (long) ((progress.next() - clock.getAsDouble()) * 1e6)));
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } finally {
            fleet.abandon(job);
        }
    }

    private static String chunk(String choices) {
        return "data: {\"object\":\"chat.completion.chunk\",\"model\":\"" + EngineMetrics.MODEL + "\",\"choices\":"
                + choices + "}\n\n";
    }

    private static void event(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        out.flush();
    }

    private static void refuse(HttpExchange exchange, int status, String message) throws IOException {
        send(
                exchange,
                status,
                "application/json",
                "{\"error\":{\"message\":\"" + message + "\",\"code\":" + status + "}}");
    }

    private static void send(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }
}

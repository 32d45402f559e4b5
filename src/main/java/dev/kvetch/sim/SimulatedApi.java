package dev.kvetch.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.StringTokenizer;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The OpenAI-style API of the simulated engines, straight from a replica or through the gateway. */
final class SimulatedApi {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int LARGEST_REQUEST = 8 * 1024 * 1024;
    private static final int USUAL_MAX_TOKENS = 128;
    /** A prompt's prefix is cached by its text, and its last tokens are always computed. */
    private static final int UNCACHED_TAIL = 16;

    private static final List<String> WORDS = List.of(
            ("This answer comes from a simulated engine. The words mean nothing, but their timing does: the request "
                            + "waited in the same queue, shared the same steps and used the same KV cache as all the others.")
                    .split(" ", -1));

    private final SimulatedFleet fleet;
    private final DoubleSupplier clock;
    private final String model;

    SimulatedApi(SimulatedFleet fleet, DoubleSupplier clock) {
        this.fleet = fleet;
        this.clock = clock;
        this.model = fleet.scenario().hardware().model().served();
    }

    /** @param buffer the bytes that are held back before any is sent */
    void handle(int replica, HttpExchange exchange, int buffer) throws IOException {
        switch (exchange.getRequestURI().getPath()) {
            case "/v1/models" ->
                send(
                        exchange,
                        200,
                        "application/json",
                        "{\"object\":\"list\",\"data\":[{\"id\":\"" + model
                                + "\",\"object\":\"model\",\"owned_by\":\"simulator\"}]}");
            case "/v1/chat/completions" -> complete(replica, exchange, true, buffer);
            case "/v1/completions" -> complete(replica, exchange, false, buffer);
            default -> refuse(exchange, 404, "Not Found");
        }
    }

    static void refuse(HttpExchange exchange, int status, String message) throws IOException {
        send(
                exchange,
                status,
                "application/json",
                "{\"error\":{\"message\":\"" + message + "\",\"code\":" + status + "}}");
    }

    static void send(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
    }

    private void complete(int replica, HttpExchange exchange, boolean chat, int buffer) throws IOException {
        JsonNode request;
        try {
            request = JSON.readTree(exchange.getRequestBody().readNBytes(LARGEST_REQUEST));
        } catch (JacksonException malformed) {
            refuse(exchange, 400, "The body is not JSON.");
            return;
        }
        String plain =
                request.path("prompt").isString() ? request.path("prompt").asString() : "";
        String prompt = chat
                ? request.path("messages")
                        .valueStream()
                        .map(message -> "<user> " + message.path("content") + " <end>")
                        .collect(joining(" "))
                : plain;
        int words = new StringTokenizer(prompt).countTokens();
        int maxTokens = Math.min(1 << 24, request.path("max_tokens").asInt(USUAL_MAX_TOKENS));
        if (!request.path("model").asString(model).equals(model)) {
            refuse(exchange, 404, "The model does not exist. This server has " + model + ".");
        } else if (words == 0 || maxTokens < 1 || !request.path("stream").asBoolean(false)) {
            refuse(exchange, 400, "The simulator takes streamed requests with a prompt and a positive max_tokens.");
        } else {
            Job job = fleet.submit(
                            replica,
                            clock.getAsDouble(),
                            -2 - (prompt.hashCode() >>> 2),
                            Math.max(0, words - UNCACHED_TAIL),
                            words,
                            maxTokens)
                    .orElse(null);
            if (job == null) {
                refuse(exchange, 400, "The prompt and max_tokens together are longer than this model's context.");
                return;
            }
            try {
                exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
                exchange.sendResponseHeaders(200, 0);
                stream(
                        replica,
                        job,
                        exchange.getResponseBody(),
                        chat,
                        request.path("stream_options").path("include_usage").asBoolean(false),
                        buffer);
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            } finally {
                fleet.abandon(job);
            }
        }
    }

    private void stream(int replica, Job job, OutputStream out, boolean chat, boolean withUsage, int buffer)
            throws IOException, InterruptedException {
        StringBuilder held = new StringBuilder();
        for (int sent = 0; ; ) {
            SimulatedFleet.Progress progress = fleet.progress(replica, job, clock.getAsDouble());
            if (progress.generated() > sent) {
                String text = IntStream.range(sent, progress.generated())
                        .mapToObj(i -> (i == 0 ? "" : " ") + WORDS.get(i % WORDS.size()))
                        .collect(joining());
                held.append(
                        chat && sent == 0
                                ? event("[{\"index\":0,\"delta\":{\"role\":\"assistant\",\"content\":\"\"}}]")
                                : "");
                held.append(event(
                        chat
                                ? "[{\"index\":0,\"delta\":{\"content\":\"" + text + "\"}}]"
                                : "[{\"index\":0,\"text\":\"" + text + "\"}]"));
                sent = progress.generated();
            }
            boolean ended = !progress.finishReason().isEmpty();
            if (ended) {
                held.append(event("[{\"index\":0,\"finish_reason\":\"" + progress.finishReason() + "\"}]"));
                held.append(
                                withUsage
                                        ? event("[],\"usage\":{\"prompt_tokens\":" + job.promptTokens
                                                + ",\"completion_tokens\":" + sent + "}")
                                        : "")
                        .append("data: [DONE]\n\n");
            }
            if (ended || held.length() > buffer) {
                out.write(held.toString().getBytes(UTF_8));
                out.flush();
                held.setLength(0);
            }
            if (ended) {
                return;
            }
            TimeUnit.MICROSECONDS.sleep(Math.max(200, (long) ((progress.next() - clock.getAsDouble()) * 1e6)));
        }
    }

    private String event(String choices) {
        return "data: {\"model\":\"" + model + "\",\"choices\":" + choices + "}\n\n";
    }
}

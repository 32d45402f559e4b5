package dev.kvetch.probe;

import dev.kvetch.model.Chunk;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.ProbeSpec;
import dev.kvetch.model.Text;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Sends streamed chat requests to one server and times them. Several threads may fire at once. */
public final class Prober {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final MediaType JSON_TYPE = MediaType.get("application/json");
    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(5);

    private final Endpoint endpoint;
    private final Set<okhttp3.Call> inFlight = ConcurrentHashMap.newKeySet();
    private final Random random = new Random();
    private volatile boolean stopped;
    private volatile boolean strict;

    public Prober(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Empty when the server lists none. */
    public List<String> models(Duration patience) throws ProblemException {
        Duration timeout = Collections.min(List.of(patience, LISTING_TIMEOUT));
        try (Response response = endpoint.get(endpoint.address().resolve("/v1/models"), "application/json", timeout)) {
            if (response.code() == 404 || response.code() == 405) {
                return List.of();
            }
            if (!response.isSuccessful()) {
                throw new ProblemException(Problems.of(response, endpoint));
            }
            return JSON.readTree(Endpoint.body(response))
                    .path("data")
                    .valueStream()
                    .map(model -> model.path("id"))
                    .filter(JsonNode::isString)
                    .map(JsonNode::asString)
                    .toList();
        } catch (JacksonException notJson) {
            return List.of();
        } catch (IOException failed) {
            throw new ProblemException(Problems.of(failed, endpoint, timeout));
        }
    }

    /** Fills in the first model that the server lists. If it cannot list them, the probe itself will say why. */
    public ProbeSpec withModel(ProbeSpec spec) {
        try {
            String model = spec.model().isEmpty()
                    ? models(spec.timeout()).stream().findFirst().orElse("")
                    : spec.model();
            return new ProbeSpec(model, spec.prompt(), spec.promptTokens(), spec.maxTokens(), spec.timeout());
        } catch (ProblemException unlisted) {
            return spec;
        }
    }

    /** Closes every connection, which makes the server drop the requests. The prober is then spent. */
    public void stop() {
        stopped = true;
        inFlight.forEach(okhttp3.Call::cancel);
    }

    /** Blocks until the answer ends. {@code listener} hears each chunk on this thread, and must be quick. */
    public ProbeResult fire(ProbeSpec spec, Consumer<Chunk> listener) {
        String prompt = spec.prompt().isEmpty() ? Prompts.generated(spec.promptTokens(), random) : spec.prompt();
        Attempt first = send(spec, prompt, !strict, listener);
        if (!first.malformed() || strict) {
            return first.result();
        }
        // A strict server refuses fields that it does not know.
        Attempt second = send(spec, prompt, false, listener);
        strict = second.result().ok();
        return second.result();
    }

    private record Attempt(ProbeResult result, boolean malformed) {}

    private Attempt send(ProbeSpec spec, String prompt, boolean extensions, Consumer<Chunk> listener) {
        Request request = new Request.Builder()
                .url(endpoint.address().resolve("/v1/chat/completions"))
                .header("Accept", "text/event-stream")
                .header("Accept-Encoding", "identity") // A compressor would hold tokens back.
                .post(RequestBody.create(body(spec, prompt, extensions), JSON_TYPE))
                .build();
        okhttp3.Call call = endpoint.call(request, spec.timeout());
        inFlight.add(call);
        if (stopped) {
            call.cancel();
        }
        long sent = System.currentTimeMillis();
        long started = System.nanoTime();
        StreamReader reader = new StreamReader(() -> (System.nanoTime() - started) / 1e9, spec.maxTokens(), listener);
        String failure = null;
        boolean malformed = false;
        try (Response response = call.execute()) {
            malformed = response.code() == 400 || response.code() == 422;
            if (!response.isSuccessful()) {
                failure = Problems.of(response, endpoint).message()
                        + (response.code() == 404 ? " Check the model's name, and that this is the API's port." : "");
            } else if (isStream(response)) {
                reader.read(response.body().source());
            } else {
                String reason = endpoint.quote(Problems.reason(Endpoint.excerpt(response)));
                failure = "the answer is not a stream but "
                        + Text.line(String.valueOf(response.body().contentType()), 60)
                        + (reason.isEmpty() ? "" : ": " + reason);
            }
            // Closing would first wait for the rest of a stream that has failed.
            if (reader.failed()) {
                call.cancel();
            }
        } catch (IOException broken) {
            failure = stopped
                    ? "stopped"
                    : Problems.of(broken, endpoint, spec.timeout()).message();
        } finally {
            inFlight.remove(call);
        }
        return new Attempt(reader.result(sent, spec.model(), Optional.ofNullable(failure), endpoint::quote), malformed);
    }

    private static boolean isStream(Response response) throws IOException {
        MediaType type = response.body().contentType();
        return type == null
                || type.subtype().equals("event-stream")
                || response.peekBody(5).string().equals("data:");
    }

    private static byte[] body(ProbeSpec spec, String prompt, boolean extensions) {
        ObjectNode body = JSON.createObjectNode();
        if (!spec.model().isEmpty()) {
            body.put("model", spec.model());
        }
        body.putArray("messages").addObject().put("role", "user").put("content", prompt);
        body.put("max_tokens", spec.maxTokens()).put("stream", true);
        if (extensions) {
            body.putObject("stream_options").put("include_usage", true);
            // A typed prompt gets its natural answer. A generated one is for timing, and should give every token asked
            // for.
            if (spec.prompt().isEmpty()) {
                body.put("ignore_eos", true);
            }
        }
        return JSON.writeValueAsBytes(body);
    }
}

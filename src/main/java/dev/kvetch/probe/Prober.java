package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Sends streamed requests to one server and times them. Several threads may fire at once. */
public final class Prober implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final MediaType JSON_TYPE = MediaType.get("application/json");
    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(5);
    /** No context is shorter, so a smaller count of prompt tokens is a server's own way of counting and no cut. */
    private static final int SHORTEST_CONTEXT = 256;

    private final Endpoint endpoint;
    private final Set<okhttp3.Call> inFlight = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;
    private volatile boolean strict;

    public Prober(Http http, Target target) {
        this(http.endpoint(target.server(), target.access()));
    }

    /** It keeps connections of its own, so that a run's first request shows what connecting costs. */
    Prober(Endpoint endpoint) {
        this.endpoint = endpoint.apart().stamped();
    }

    public record Listing(ProbeSpec.Api api, List<String> models) {}

    /** Without models when the server lists none. */
    public Listing list(ProbeSpec.Api api, Duration patience) throws ProblemException {
        Duration timeout = Collections.min(List.of(patience, LISTING_TIMEOUT));
        try {
            if (api != ProbeSpec.Api.TRITON) {
                List<String> models =
                        names(ask("/v1/models", false, timeout).path("data").valueStream(), "id");
                if (!models.isEmpty()
                        || api != ProbeSpec.Api.AUTO
                        || !ask("/v2", false, timeout).path("name").toString().contains("triton")) {
                    return new Listing(api == ProbeSpec.Api.AUTO ? ProbeSpec.Api.CHAT : api, models);
                }
            }
            // The parts of an ensemble are listed too, and take no text.
            return new Listing(
                    ProbeSpec.Api.TRITON,
                    names(ask("/v2/repository/index", true, timeout).valueStream(), "name").stream()
                            .sorted(Comparator.comparing(name -> !name.contains("ensemble")))
                            .toList());
        } catch (IOException failed) {
            throw new ProblemException(Problems.of(failed, endpoint, timeout));
        } finally {
            endpoint.closeIdle();
        }
    }

    /** Fills in the API and the model. If the server cannot list them, the probe itself will say why. */
    public ProbeSpec resolve(ProbeSpec spec) {
        try {
            Listing listing = spec.model().isEmpty()
                    ? list(spec.api(), spec.timeout())
                    : new Listing(spec.api(), List.of(spec.model()));
            return spec.withModel(
                    listing.api(), listing.models().stream().findFirst().orElse(""));
        } catch (ProblemException unlisted) {
            return spec;
        }
    }

    /** Empty when the server does not tell. */
    public Optional<String> version(Profile.VersionPage page) {
        try {
            return Optional.of(ask(page.path(), false, LISTING_TIMEOUT).path(page.field()))
                    .filter(JsonNode::isString)
                    .map(version -> Text.line(endpoint.quote(version.asString()), 60))
                    .filter(version -> !version.isEmpty());
        } catch (IOException untold) {
            return Optional.empty();
        }
    }

    /** Closes every connection, which makes the server drop the requests. The prober is then spent. */
    @Override
    public void close() {
        stopped = true;
        inFlight.forEach(okhttp3.Call::cancel);
        endpoint.closeIdle();
    }

    public boolean stopped() {
        return stopped;
    }

    /** Blocks until the answer ends. {@code listener} is given each chunk on this thread, and must be quick. */
    public ProbeResult fire(ProbeSpec spec, Consumer<Chunk> listener) {
        return fire(spec, ThreadLocalRandom.current().nextLong(), OptionalLong.empty(), listener);
    }

    /**
     * @param seed the same one generates the same prompt
     * @param due the {@code nanoTime} at which to send, and from which the times count even if sending is late
     */
    ProbeResult fire(ProbeSpec spec, long seed, OptionalLong due, Consumer<Chunk> listener) {
        return fire(spec, Payload.of(spec, seed), seed, due, listener);
    }

    /** Sends the payload in place of the spec's own prompt. */
    public ProbeResult fire(ProbeSpec spec, Payload payload, OptionalLong due) {
        return fire(spec, payload, 0, due, chunk -> {});
    }

    private ProbeResult fire(ProbeSpec spec, Payload payload, long seed, OptionalLong due, Consumer<Chunk> listener) {
        boolean extensions = !strict;
        Attempt first = send(spec, payload, seed, due, extensions, listener);
        if (!first.malformed() || !extensions) {
            return first.result();
        }
        // A strict server refuses fields that it does not know.
        Attempt second = send(spec, payload, seed, due, false, listener);
        strict = !second.malformed();
        return second.result();
    }

    private record Attempt(ProbeResult result, boolean malformed) {}

    private Attempt send(
            ProbeSpec spec,
            Payload payload,
            long seed,
            OptionalLong due,
            boolean extensions,
            Consumer<Chunk> listener) {

        Stopwatch watch = new Stopwatch();
        okhttp3.Call call = endpoint.call(
                new Request.Builder()
                        .url(Requests.url(endpoint.address(), spec))
                        .tag(okhttp3.EventListener.class, watch)
                        .header("Accept", "text/event-stream")
                        .header("Accept-Encoding", "identity") // A compressor would hold tokens back.
                        .post(RequestBody.create(
                                Requests.body(spec, payload, extensions).getBytes(UTF_8), JSON_TYPE))
                        .build(),
                spec.timeout());
        StreamReader reader = new StreamReader(watch::eventCame, spec, listener);
        track(call);
        due.ifPresent(nanos -> Pause.until(nanos, () -> stopped));
        long sent = System.currentTimeMillis();
        watch.start(due);
        RequestFailure failure = null;
        boolean malformed = false;
        try (Response response = call.execute()) {
            malformed = response.code() == 400 || response.code() == 422;
            failure = refusal(response).orElse(null);
            if (failure == null) {
                reader.read(response.body().source());
            }
            // Closing would first wait for the rest of a stream that has failed.
            if (reader.failed()) {
                call.cancel();
            }
        } catch (IOException broken) {
            failure =
                    stopped ? RequestFailure.STOPPED : RequestFailure.of(Problems.of(broken, endpoint, spec.timeout()));
        } finally {
            inFlight.remove(call);
        }
        ProbeResult result = reader.result(
                sent, seed, watch.waterfall(), watch.seconds(), Optional.ofNullable(failure), endpoint::quote);
        return new Attempt(unlessCut(result, payload.text()), malformed);
    }

    /** Ollama and older llama.cpp truncate a long prompt without saying so. The timings are then those of another prompt. */
    private static ProbeResult unlessCut(ProbeResult result, String prompt) {
        int taken = result.promptTokens().orElse(0);
        int words = taken < SHORTEST_CONTEXT ? 0 : new StringTokenizer(prompt).countTokens();
        return result.ok() && taken + result.cachedTokens() < 0.9 * words
                ? result.failing(new RequestFailure(
                        RequestFailure.Kind.INVALID_REQUEST,
                        "the prompt is too long: the server took " + taken + " tokens of its " + words
                                + " words, and dropped the rest"))
                : result;
    }

    private Optional<RequestFailure> refusal(Response response) throws IOException {
        if (!response.isSuccessful()) {
            Problem problem = Problems.of(response, endpoint);
            return Optional.of(RequestFailure.of(
                    response.code() == 404
                            ? problem.withAdvice(
                                    (problem.advice() + " Check the model's name, the API, and that this is its port.")
                                            .strip())
                            : problem));
        }
        MediaType type = response.body().contentType();
        if (type == null
                || type.subtype().equals("event-stream")
                || response.peekBody(5).string().equals("data:")) {
            return Optional.empty();
        }
        String reason = endpoint.quote(Problems.errorMessage(Endpoint.excerpt(response)));
        return Optional.of(RequestFailure.of("the answer is not a stream but " + Text.line(type.toString(), 60)
                + (reason.isEmpty() ? "" : ": " + reason)));
    }

    /** Missing when the server has no such page. */
    private JsonNode ask(String path, boolean post, Duration timeout) throws IOException {
        Request.Builder request = new Request.Builder().url(endpoint.address().resolve(path));
        if (post) {
            request.post(RequestBody.create("{\"ready\":true}", JSON_TYPE));
        }
        okhttp3.Call call = endpoint.call(request.build(), timeout);
        track(call);
        try (Response response = call.execute()) {
            if (!response.isSuccessful() && response.code() != 404 && response.code() != 405) {
                throw new ProblemException(Problems.of(response, endpoint));
            }
            return response.isSuccessful() ? JSON.readTree(Endpoint.body(response)) : JSON.missingNode();
        } catch (JacksonException notJson) {
            return JSON.missingNode();
        } finally {
            inFlight.remove(call);
        }
    }

    private void track(okhttp3.Call call) {
        inFlight.add(call);
        if (stopped) {
            call.cancel();
        }
    }

    private static List<String> names(Stream<JsonNode> models, String field) {
        return models.map(model -> model.path(field))
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .toList();
    }
}

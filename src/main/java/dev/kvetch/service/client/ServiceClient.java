package dev.kvetch.service.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.Problems;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.api.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Calls a service. Its calls block, and fail with a message for the user. Thread-safe. */
public final class ServiceClient implements AutoCloseable {
    public static final String TOKEN_VARIABLE = "KVETCH_TOKEN";

    static final Duration USUAL_TIMEOUT = Duration.ofSeconds(15);

    private static final MediaType JSON = MediaType.get("application/json");
    private static final int LARGEST_ANSWER = 256 * 1024 * 1024;

    private final Endpoint endpoint;
    private final String user;
    private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("kvetch-client"));

    /** The service has answered, and said no. */
    public static final class Refused extends IOException {
        private static final long serialVersionUID = 1;

        public final int status;

        Refused(int status, String why) {
            super(why);
            this.status = status;
        }
    }

    /**
     * @param service with no token of its own, it gets the environment's
     * @param user signs what is done through it
     */
    public ServiceClient(Http http, Target service, String user) {
        boolean hasVariable =
                !requireNonNullElse(System.getenv(TOKEN_VARIABLE), "").isBlank();
        Access access = service.access().secret().isEmpty() && hasVariable
                ? service.access().withLogin("", new Secret.FromEnvironment(TOKEN_VARIABLE))
                : service.access();
        this.endpoint = http.endpoint(service.server(), access).apart();
        this.user = user;
    }

    /** Such as {@code 127.0.0.1:9470}. */
    public String name() {
        return endpoint.address().shortName();
    }

    public String user() {
        return user;
    }

    public ActionsV1.About about() throws IOException {
        ActionsV1.About about = get("service", ActionsV1.About.class);
        if (about.api() != Wire.VERSION) {
            throw new IOException("the service at " + name() + " is Kvetch " + Text.line(about.version(), 40)
                    + ", which this one cannot attach to");
        }
        return about;
    }

    public <T extends Record> T get(String path, Class<T> answer) throws IOException {
        return parse(bytes(call(path, Optional.empty(), USUAL_TIMEOUT)), answer);
    }

    public <T extends Record> T post(String path, Record body, Class<T> answer) throws IOException {
        return parse(post(path, body), answer);
    }

    public byte[] post(String path, Record body) throws IOException {
        return bytes(call(path, Optional.of(body), USUAL_TIMEOUT));
    }

    /** An id as a part of a path. */
    public static String segment(String id) {
        if (!id.strip().matches("[\\w-]{1,80}")) {
            throw new ConfigException(
                    "\"" + Text.line(id, 40) + "\" is not an id, which has only letters, digits and hyphens");
        }
        return id.strip();
    }

    @Override
    public void close() {
        threads.shutdown();
        endpoint.closeIdle();
    }

    /** Runs calls on a thread of their own. */
    <T> CompletableFuture<T> async(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            threads.execute(() -> {
                try {
                    result.complete(work.call());
                } catch (Exception failure) {
                    result.completeExceptionally(failure);
                }
            });
        } catch (RejectedExecutionException closed) {
            result.completeExceptionally(new IOException("the console has left the service", closed));
        }
        return result;
    }

    okhttp3.Call call(String path, Optional<Record> body, Duration timeout) {
        Request.Builder request = new Request.Builder().url(endpoint.address().resolve(Wire.ROOT + path));
        body.ifPresent(given -> request.post(RequestBody.create(Wire.json(given), JSON)));
        return endpoint.call(request.build(), timeout);
    }

    byte[] bytes(okhttp3.Call call) throws IOException {
        try (Response response = answer(call)) {
            try {
                return response.body().byteStream().readNBytes(LARGEST_ANSWER);
            } catch (IOException cutOff) {
                throw unreachable(cutOff, call);
            }
        }
    }

    /** The lines of an answer that is packed. */
    List<byte[]> lines(okhttp3.Call call) throws IOException {
        byte[] packed = bytes(call);
        return packed.length == 0 ? List.of() : Wire.unpacked(packed);
    }

    /** One that is a success. The caller closes it. */
    Response answer(okhttp3.Call call) throws IOException {
        Response response;
        try {
            response = call.execute();
        } catch (IOException failed) {
            throw unreachable(failed, call);
        }
        if (response.isSuccessful()) {
            return response;
        }
        try (response) {
            // Only a service marks its answers so. Another server's error would mislead.
            if (!"nosniff".equals(response.header("X-Content-Type-Options"))
                    || !Endpoint.excerpt(response).startsWith("{\"error\":\"")) {
                throw new IOException(notAService() + "; it answers HTTP " + response.code());
            }
            throw new Refused(response.code(), Text.line(Problems.errorMessage(Endpoint.excerpt(response)), 600));
        }
    }

    <T extends Record> T parse(byte[] json, Class<T> type) throws IOException {
        try {
            return requireNonNull(Wire.read(json, type));
        } catch (RuntimeException malformed) {
            throw new IOException(notAService(), malformed);
        }
    }

    private String notAService() {
        return "what answers at " + name() + " is not a Kvetch service";
    }

    private IOException unreachable(IOException failure, okhttp3.Call call) {
        Problem problem =
                Problems.of(failure, endpoint, Duration.ofNanos(call.timeout().timeoutNanos()));
        return new IOException("the service at " + name() + " is out of reach: " + problem.what(), failure);
    }
}

package dev.kvetch.service.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kvetch.present.json.Json;
import dev.kvetch.service.api.Wire;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import okio.ByteString;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Callback;

/**
 * One path of the service.
 *
 * @param path a * in it stands for an id
 * @param mostBytes the largest body that it takes
 * @param handler must not block, or must hand over to a thread that may
 */
record Route(String method, String path, Right right, int mostBytes, Function<Call, CompletableFuture<Reply>> handler) {
    private static final int USUAL_BYTES = 64 * 1024;

    /** @param id what stood for the * of the path */
    record Call(String id, ByteString body, Set<Right> rights) {
        <T extends Record> T read(Class<T> type) {
            try {
                return requireNonNull(Wire.read(body.size() == 0 ? "{}".getBytes(UTF_8) : body.toByteArray(), type));
            } catch (RuntimeException malformed) {
                throw new Refusal(400, "the body is not the JSON that this path takes; see docs/service.md");
            }
        }
    }

    /** @param body writes itself to the response, without blocking */
    record Reply(int status, Map<String, String> headers, BiConsumer<Content.Sink, Callback> body) {
        /** In one write, which costs far less than a chunk for each part. */
        static Reply of(int status, String type, byte[]... parts) {
            ByteBuffer whole = ByteBuffer.allocate(
                    Stream.of(parts).mapToInt(part -> part.length).sum());
            Stream.of(parts).forEach(whole::put);
            return new Reply(
                    status, Map.of("Content-Type", type), (response, done) -> response.write(true, whole.flip(), done));
        }

        static Reply json(Record value) {
            return of(200, "application/json", Wire.json(value));
        }

        /** In the form that scripts read from the commands too. */
        static Reply publicJson(Record value) {
            return of(200, "application/json", (Json.line(value) + "\n").getBytes(UTF_8));
        }

        static Reply packed(byte[]... members) {
            return of(200, "application/gzip", members);
        }

        static Reply text(int status, String line) {
            return of(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
        }

        static Reply nothing() {
            return new Reply(204, Map.of(), (response, done) -> done.succeeded());
        }
    }

    /** A path that does not begin with a slash lies under the API's root. */
    static Route get(String path, Right right, Function<Call, CompletableFuture<Reply>> handler) {
        return new Route("GET", whole(path), right, 0, handler);
    }

    static Route post(String path, Right right, Function<Call, CompletableFuture<Reply>> handler) {
        return new Route("POST", whole(path), right, USUAL_BYTES, handler);
    }

    Route takingUpTo(int bytes) {
        return new Route(method, path, right, bytes, handler);
    }

    /** The id in the path, or an empty text where it has none. Absent when the path is another. */
    Optional<String> match(String asked) {
        int star = path.indexOf('*');
        if (star < 0) {
            return Optional.of("").filter(none -> path.equals(asked));
        }
        String end = path.substring(star + 1);
        return asked.startsWith(path.substring(0, star)) && asked.endsWith(end) && asked.length() > path.length() - 1
                ? Optional.of(asked.substring(star, asked.length() - end.length()))
                        .filter(id -> !id.contains("/"))
                : Optional.empty();
    }

    private static String whole(String path) {
        return path.startsWith("/") ? path : Wire.ROOT + path;
    }
}

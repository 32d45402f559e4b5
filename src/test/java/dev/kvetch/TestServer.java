package dev.kvetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.kvetch.probe.Pause;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server on loopback whose answers a test sets, and which remembers what it was asked. */
public final class TestServer implements AutoCloseable {
    public record Seen(String path, com.sun.net.httpserver.Headers headers, String body) {}

    public final List<Seen> seen = new CopyOnWriteArrayList<>();
    private final Map<String, HttpHandler> handlers = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public TestServer() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                seen.add(new Seen(
                        path,
                        exchange.getRequestHeaders(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                handlers.getOrDefault(path, answer(404, "text/plain", "404 page not found"))
                        .handle(exchange);
            }
        });
        server.start();
    }

    public static HttpHandler answer(int status, String type, String body) {
        return exchange -> {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        };
    }

    public static HttpHandler metrics(String body) {
        return answer(200, "text/plain", body);
    }

    public static HttpHandler redirect(String location) {
        return exchange -> {
            exchange.getResponseHeaders().set("Location", location);
            exchange.sendResponseHeaders(307, -1);
        };
    }

    /** Sends the text, if any, and then nothing until the server is closed. */
    public static HttpHandler hanging(String type, String text) {
        return exchange -> {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
            exchange.getResponseBody().flush();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        };
    }

    /** A stream whose parts come so many milliseconds apart. */
    public static HttpHandler paced(int millis, String... parts) {
        return exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            for (int i = 0; i < parts.length; i++) {
                Pause.seconds(i == 0 ? 0 : millis / 1000.0, () -> false);
                exchange.getResponseBody().write(parts[i].getBytes(UTF_8));
                exchange.getResponseBody().flush();
            }
        };
    }

    /** The address of a port that nothing listens on. */
    public static String deadAddress() throws IOException {
        try (TestServer gone = new TestServer()) {
            return gone.address();
        }
    }

    public TestServer on(String path, HttpHandler handler) {
        handlers.put(path, handler);
        return this;
    }

    public String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}

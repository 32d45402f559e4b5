package dev.kvetch.service.server;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.net.ServerCertificate;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.api.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import okio.ByteString;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.DoSHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** The service's HTTP server. No thread waits for a client, so one that is slow delays nobody. */
final class HttpListener implements AutoCloseable {
    /** Kept, because the logging system holds loggers only weakly. Jetty's messages can quote a request. */
    private static final java.util.logging.Logger JETTY_LOG = java.util.logging.Logger.getLogger("org.eclipse.jetty");

    private static final int MOST_CONNECTIONS = 256;
    /** For each client address. All who come through one tunnel share it. */
    private static final int MOST_REQUESTS_A_SECOND = 200;

    private static final int MOST_THREADS = 12;
    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final Duration IDLE_WHEN_FULL = Duration.ofSeconds(1);

    private final Server server;
    private final ServerConnector connector;
    private final Guard guard;
    private final List<Route> routes = new CopyOnWriteArrayList<>();

    /**
     * Takes the address, and answers nobody yet.
     *
     * @throws IOException with a message for the user
     */
    HttpListener(Listening listening) throws IOException {
        JETTY_LOG.setLevel(java.util.logging.Level.OFF);
        QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
        threads.setName("kvetch-http");
        threads.setDaemon(true);
        threads.setReservedThreads(0);
        server = new Server(threads, new ScheduledExecutorScheduler("kvetch-http-timer", true), null);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // An export lists its neutral names in a header.
        http.setMaxResponseHeaderSize(64 * 1024);
        List<ConnectionFactory> protocols = new ArrayList<>(List.of(new HttpConnectionFactory(http)));
        Optional<ServerCertificate> certificate = listening.tls().map(ServerCertificate::read);
        certificate.ifPresent(own -> {
            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setSslContext(own.context());
            // The guard checks the host, and through a tunnel it is not the certificate's.
            http.addCustomizer(new SecureRequestCustomizer(false));
            protocols.add(0, new SslConnectionFactory(tls, "http/1.1"));
        });
        guard = new Guard(listening, certificate.map(ServerCertificate::names).orElse(List.of()));
        connector = new ServerConnector(server, 1, 1, protocols.toArray(ConnectionFactory[]::new));
        connector.setHost(listening.address().getAddress().getHostAddress());
        connector.setPort(listening.address().getPort());
        connector.setIdleTimeout(IDLE.toMillis());
        server.addConnector(connector);
        NetworkConnectionLimit limit = new NetworkConnectionLimit(MOST_CONNECTIONS, server);
        limit.setEndPointIdleTimeout(IDLE_WHEN_FULL.toMillis());
        server.addBean(limit);
        server.setHandler(new DoSHandler(
                new Dispatcher(),
                DoSHandler.ID_FROM_REMOTE_ADDRESS,
                new DoSHandler.LeakingBucketTrackerFactory(MOST_REQUESTS_A_SECOND),
                (request, response, callback) -> {
                    response.getHeaders().put(HttpHeader.RETRY_AFTER, "1");
                    send(
                            refusal(new Refusal(
                                    429,
                                    "the service takes " + MOST_REQUESTS_A_SECOND
                                            + " requests a second from one address")),
                            response,
                            callback);
                    return true;
                },
                -1));
        try {
            connector.open();
        } catch (IOException taken) {
            throw new IOException(
                    "cannot listen on " + listening.url(listening.address().getPort()) + ": "
                            + requireNonNullElse(taken.getCause(), taken).getMessage(),
                    taken);
        }
    }

    int port() {
        return connector.getLocalPort();
    }

    void start(List<Route> all) throws IOException {
        routes.addAll(all);
        try {
            server.start();
        } catch (Exception failed) {
            throw new IOException("the HTTP server did not start: " + failed.getMessage(), failed);
        }
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
        connector.close();
    }

    private final class Dispatcher extends Handler.Abstract {
        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            // A question for the next snapshot waits on purpose. A read or a write that stalls still times out.
            request.addIdleTimeoutListener(timeout -> false);
            var unused = CompletableFuture.completedFuture(request)
                    .thenCompose(HttpListener.this::answer)
                    .exceptionally(HttpListener::refusal)
                    .thenAccept(reply -> send(reply, response, callback));
            return true;
        }
    }

    private CompletableFuture<Route.Reply> answer(Request request) {
        guard.checkCaller(request.getHeaders());
        String path = Request.getPathInContext(request);
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        List<Route> here =
                routes.stream().filter(route -> route.match(path).isPresent()).toList();
        Route route = here.stream()
                .filter(one -> one.method().equals(method))
                .findFirst()
                .orElseThrow(() -> here.isEmpty()
                        ? new Refusal(404, "the service has no such path; docs/service.md lists them")
                        : new Refusal(405, "this path takes " + here.get(0).method()));
        Set<Right> rights = guard.rights(request.getHeaders(), route.right());
        Refusal tooLarge = new Refusal(413, "this path takes a body of " + route.mostBytes() / 1024 + " kB at most");
        if (request.getLength() > route.mostBytes()) {
            throw tooLarge;
        }
        CompletableFuture<byte[]> body = new CompletableFuture<>();
        Content.Source.asByteArrayAsync(request, Math.max(1, route.mostBytes()), Promise.Invocable.toPromise(body));
        return body.exceptionallyCompose(unread -> CompletableFuture.failedFuture(
                        unread instanceof IllegalStateException
                                ? tooLarge
                                : new Refusal(408, "the request did not arrive whole")))
                .thenCompose(bytes -> route.handler()
                        .apply(new Route.Call(route.match(path).orElseThrow(), ByteString.of(bytes), rights)));
    }

    private static Route.Reply refusal(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
        Refusal refusal;
        if (cause instanceof Refusal given) {
            refusal = given;
        } else if (cause instanceof ConfigException) {
            refusal = new Refusal(400, String.valueOf(cause.getMessage()));
        } else if (cause instanceof IllegalArgumentException) {
            refusal = new Refusal(400, "the request holds a value that the service does not know");
        } else if (cause instanceof IOException) {
            refusal = new Refusal(502, String.valueOf(cause.getMessage()));
        } else if (cause instanceof RejectedExecutionException || cause instanceof TimeoutException) {
            refusal = new Refusal(503, "the service is busy or still starting; try again");
        } else {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), cause);
            refusal = new Refusal(500, "the service met an internal error, which its log names");
        }
        return Route.Reply.of(
                refusal.status,
                "application/json",
                Wire.json(new ActionsV1.Refusal(String.valueOf(refusal.getMessage()))));
    }

    private static void send(Route.Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        reply.headers().forEach(response.getHeaders()::put);
        response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store").put("X-Content-Type-Options", "nosniff");
        if (reply.status() == 401) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        reply.body().accept(response, callback);
    }
}

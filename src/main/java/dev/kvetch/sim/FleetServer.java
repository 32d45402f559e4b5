package dev.kvetch.sim;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Serves a simulated fleet on loopback: a port for each replica, the GPU exporter, and any router and gateway. */
public final class FleetServer implements AutoCloseable {
    public static final String GATEWAY = "gateway";

    private static final String METRICS_TYPE = "text/plain; version=0.0.4";

    private final SimulatedFleet fleet;
    private final ScenarioClock pace;
    private final int firstPort;
    private final SimulatedApi answers;
    private final Map<String, HttpServer> servers = new LinkedHashMap<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "kvetch-sim");
        thread.setDaemon(true);
        return thread;
    });

    /** @param firstPort 0 for any free ones */
    public FleetServer(SimulatedFleet fleet, ScenarioClock pace, int firstPort) throws IOException {
        this.fleet = fleet;
        this.pace = pace;
        this.firstPort = firstPort;
        this.answers = new SimulatedApi(fleet, pace::now);

        serveReplicas();
        serve(SimulatedFleet.EXPORTER, exchange -> onlyMetrics(exchange, () -> fleet.scrapeGpus(pace.now())));
        if (fleet.scenario().layout().router()) {
            serve(
                    SimulatedFleet.ROUTER,
                    exchange -> onlyMetrics(
                            exchange, () -> fleet.scrapeRouter(pace.now()).orElseThrow()));
        }
        if (fleet.scenario().gateway()) {
            serve(GATEWAY, this::throughGateway);
        }
    }

    /** Gives a port to each replica that has none yet. */
    public synchronized void serveReplicas() throws IOException {
        List<String> names = fleet.replicas();
        for (String name : names) {
            if (!servers.containsKey(name)) {
                serve(name, exchange -> direct(names.indexOf(name), exchange));
            }
        }
    }

    /** Each as {@code name=host:port}. */
    public synchronized List<String> targets() {
        return servers.entrySet().stream()
                .map(server -> server.getKey() + "=127.0.0.1:"
                        + server.getValue().getAddress().getPort())
                .toList();
    }

    @Override
    public synchronized void close() {
        servers.values().forEach(server -> server.stop(0));
        threads.shutdownNow();
    }

    private void serve(String name, HttpHandler handler) throws IOException {
        int port = firstPort == 0 ? 0 : firstPort + servers.size();
        try {
            HttpServer server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 512);
            server.setExecutor(threads);
            server.createContext("/", exchange -> {
                pace.requests(1);
                try (exchange) {
                    handler.handle(exchange);
                } finally {
                    pace.requests(-1);
                }
            });
            server.start();
            servers.put(name, server);
        } catch (IOException taken) {
            close();
            throw new IOException("cannot listen on 127.0.0.1:" + port + ": " + taken.getMessage(), taken);
        }
    }

    private static void onlyMetrics(HttpExchange exchange, Supplier<String> page) throws IOException {
        if (!servedMetrics(exchange, page)) {
            SimulatedApi.refuse(exchange, 404, "Not Found");
        }
    }

    /** A dead replica answers nothing. */
    private void direct(int replica, HttpExchange exchange) throws IOException {
        if (fleet.isUp(replica, pace.now())
                && !servedMetrics(
                        exchange, () -> fleet.scrape(replica, pace.now()).orElse(""))) {
            answers.handle(replica, exchange, 0);
        }
    }

    private static boolean servedMetrics(HttpExchange exchange, Supplier<String> page) throws IOException {
        String path = exchange.getRequestURI().getPath();
        boolean asked = path.equals("/metrics") || path.equals("/health");
        if (asked) {
            SimulatedApi.send(exchange, 200, METRICS_TYPE, path.equals("/metrics") ? page.get() : "\n");
        }
        return asked;
    }

    private void throughGateway(HttpExchange exchange) throws IOException {
        int[] serving = IntStream.range(0, fleet.replicas().size())
                .filter(replica -> fleet.isServing(replica, pace.now()))
                .toArray();
        if (serving.length == 0) {
            SimulatedApi.refuse(exchange, 502, "No replica is up.");
            return;
        }
        boolean completion = exchange.getRequestMethod().equals("POST");
        try {
            TimeUnit.MICROSECONDS.sleep(completion ? (long) (fleet.setting(Knob.GATEWAY_DELAY, 0) * 1e6) : 0);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return;
        }
        answers.handle(serving[completion ? Math.floorMod(turn.getAndIncrement(), serving.length) : 0], exchange, (int)
                fleet.setting(Knob.GATEWAY_BUFFER, 0));
    }
}

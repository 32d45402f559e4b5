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
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Serves a simulated fleet on loopback in real time: a port for each replica, the GPU exporter and any gateway. */
public final class FleetServer implements AutoCloseable {
    public static final String GATEWAY = "gateway";

    private final SimulatedFleet fleet;
    private final DoubleSupplier clock;
    private final Answers answers;
    private final Map<String, HttpServer> servers = new LinkedHashMap<>();
    private final AtomicInteger turn = new AtomicInteger();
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
        this.answers = new Answers(fleet, clock);
        // Otherwise Nagle's algorithm holds each token back for up to 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        for (int source = 0; source < fleet.sources().size(); source++) {
            int index = source;
            serve(fleet.sources().get(source), firstPort, exchange -> direct(index, exchange));
        }
        if (fleet.hasGateway()) {
            serve(GATEWAY, firstPort, this::throughGateway);
        }
    }

    /** Each as {@code name=host:port}. */
    public List<String> targets() {
        return servers.entrySet().stream()
                .map(server -> server.getKey() + "=127.0.0.1:"
                        + server.getValue().getAddress().getPort())
                .toList();
    }

    @Override
    public void close() {
        servers.values().forEach(server -> server.stop(0));
        threads.shutdownNow();
    }

    private void serve(String name, int firstPort, HttpHandler handler) throws IOException {
        int port = firstPort == 0 ? 0 : firstPort + servers.size();
        try {
            HttpServer server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 512);
            server.setExecutor(threads);
            server.createContext("/", exchange -> {
                try (exchange) {
                    handler.handle(exchange);
                }
            });
            server.start();
            servers.put(name, server);
        } catch (IOException taken) {
            close();
            throw new IOException("cannot listen on 127.0.0.1:" + port + ": " + taken.getMessage(), taken);
        }
    }

    private void direct(int source, HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (!fleet.isUp(source, clock.getAsDouble())) {
            return; // A dead replica answers nothing.
        }
        if (path.equals("/metrics") || path.equals("/health")) {
            Answers.send(
                    exchange,
                    200,
                    "text/plain; version=0.0.4",
                    path.equals("/metrics")
                            ? fleet.scrape(source, clock.getAsDouble()).orElse("")
                            : "\n");
        } else if (source < fleet.sources().size() - 1) {
            answers.handle(source, exchange, 0);
        } else {
            Answers.refuse(exchange, 404, "Not Found");
        }
    }

    private void throughGateway(HttpExchange exchange) throws IOException {
        int[] living = IntStream.range(0, fleet.sources().size() - 1)
                .filter(replica -> fleet.isUp(replica, clock.getAsDouble()))
                .toArray();
        if (living.length == 0) {
            Answers.refuse(exchange, 502, "No replica is up.");
            return;
        }
        boolean completion = exchange.getRequestMethod().equals("POST");
        try {
            TimeUnit.MICROSECONDS.sleep(completion ? (long) (fleet.setting(Knob.GATEWAY_DELAY) * 1e6) : 0);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return;
        }
        answers.handle(living[completion ? Math.floorMod(turn.getAndIncrement(), living.length) : 0], exchange, (int)
                fleet.setting(Knob.GATEWAY_BUFFER));
    }
}

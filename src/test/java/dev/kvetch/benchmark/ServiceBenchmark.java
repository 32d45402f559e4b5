package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Processes;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Http;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.FocusV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Runs {@code kvetch serve} with three consoles beside {@code kvetch watch}, on the same replicas at 1 Hz, and prints what
 * each costs. The consoles are this process's, and look at the fleet, the fleet over 15 minutes, and one replica.
 * Arguments: the number of replicas, the seconds to warm up and to measure, and the launcher if it is not ./kvetch.
 */
public final class ServiceBenchmark {
    private static final int PORT = Processes.FIRST_PORT;

    private ServiceBenchmark() {}

    public static void main(String[] args) throws Exception {
        int replicas = Integer.parseInt(args[0]);
        String launcher = args.length > 3 ? args[3] : "./kvetch";
        Path folder = Files.createTempDirectory(Path.of("target"), "service-benchmark")
                .toAbsolutePath();
        List<String> targets = Processes.addresses(PORT, replicas);
        List<Process> started = new ArrayList<>();
        try (Http http = new Http()) {
            started.add(Processes.start(Processes.java(BenchmarkFleet.class, "" + PORT, "" + replicas), folder));
            started.get(0).inputReader(UTF_8).readLine();
            Process watch =
                    start(started, folder.resolve("watch"), targets, launcher, "watch", "--json", "--every", "10s");
            new DaemonThreads("drain")
                    .newThread(() -> watch.inputReader(UTF_8).lines().forEach(line -> {}))
                    .start();
            Process serve =
                    start(started, folder.resolve("serve"), targets, launcher, "serve", "--listen", "" + (PORT - 1));
            serve.inputReader(UTF_8).readLine();
            List<Console> consoles = new ArrayList<>();
            for (View view : List.of(
                    new View(Scope.FLEET, Duration.ofMinutes(2)),
                    new View(Scope.FLEET, Duration.ofMinutes(15)),
                    new View(Scope.replica(targets.get(0)), Duration.ofMinutes(2)))) {
                consoles.add(new Console(http, view));
            }
            Thread.sleep(1000L * Integer.parseInt(args[1]));
            double[] before = {Processes.cpuSeconds(watch), Processes.cpuSeconds(serve)};
            consoles.forEach(Console::reset);
            int seconds = Integer.parseInt(args[2]);
            Thread.sleep(1000L * seconds);
            double watching = (Processes.cpuSeconds(watch) - before[0]) / seconds;
            double serving = (Processes.cpuSeconds(serve) - before[1]) / seconds;
            System.out.printf(
                    Locale.ROOT,
                    "%d replicas: watch %.1f%% of a core and %.0f MB, serve %.1f%% and %.0f MB, CPU ratio %.2f%n",
                    replicas,
                    100 * watching,
                    Processes.megabytes(watch.toHandle(), "VmRSS"),
                    100 * serving,
                    Processes.megabytes(serve.toHandle(), "VmRSS"),
                    serving / watching);
            consoles.forEach(console -> System.out.printf(
                    Locale.ROOT,
                    "A console: %.1f kB/s, %.0f kB/s before packing, %d snapshots in %d s%n",
                    console.bytes.get() / 1000.0 / seconds,
                    console.unpacked.get() / 1000.0 / seconds,
                    console.snapshots.get(),
                    seconds));
        } finally {
            for (Process process : started) {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private static Process start(List<Process> started, Path home, List<String> targets, String... command)
            throws IOException {
        started.add(Processes.start(
                Stream.concat(Stream.of(command), targets.stream()).toList(), Files.createDirectories(home)));
        return started.get(started.size() - 1);
    }

    /** It is attached through a relay that counts the bytes both ways, as a tunnel would carry them. */
    private static final class Console {
        final AtomicLong bytes = new AtomicLong();
        final AtomicLong snapshots = new AtomicLong();
        final AtomicLong unpacked = new AtomicLong();
        private Optional<Snapshot> last = Optional.empty();
        private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("relay"));

        Console(Http http, View view) throws IOException {
            ServerSocket relay = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
            var unused = threads.submit(() -> {
                while (true) {
                    Socket near = relay.accept();
                    Socket far = new Socket(InetAddress.getLoopbackAddress(), PORT - 1);
                    var unusedUp = threads.submit(() -> carry(near, far));
                    var unusedDown = threads.submit(() -> carry(far, near));
                }
            });
            RemoteFeed feed = new RemoteFeed(
                    new ServiceClient(http, Target.parse("127.0.0.1:" + relay.getLocalPort()), "benchmark"));
            feed.snapshots(Duration.ZERO, Runnable::run, this::received).look(view);
            feed.start();
        }

        /** These replicas are all alike, and so pack far better than real ones. What is not packed at all is the upper bound. */
        private void received(Snapshot snapshot) {
            snapshots.incrementAndGet();
            unpacked.addAndGet((long) Wire.json(FleetV1.from(snapshot, last)).length
                    + Wire.json(FocusV1.from(snapshot.focus().orElseThrow(), last.flatMap(Snapshot::focus))).length);
            last = Optional.of(snapshot);
        }

        void reset() {
            unpacked.set(0);
            bytes.set(0);
            snapshots.set(0);
        }

        private Void carry(Socket from, Socket to) throws IOException {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[65_536];
            for (int read; (read = from.getInputStream().read(buffer)) >= 0; ) {
                bytes.addAndGet(read);
                to.getOutputStream().write(buffer, 0, read);
            }
            to.close();
            return null;
        }
    }
}

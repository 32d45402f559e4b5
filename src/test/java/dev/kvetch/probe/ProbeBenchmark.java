package dev.kvetch.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.model.metric.Exact;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Prints how far {@code kvetch probe} is from the truth, which docs/probes.md holds. The server notes when each request
 * came in and each token went out, and hands those times back as the model's name. Each run is a fresh JVM.
 */
public final class ProbeBenchmark {
    private static final long FIRST_TOKEN_NANOS = 200_000_000;
    private static final long GAP_NANOS = 25_000_000;
    private static final int TOKENS = 40;

    private static final class Client {
        final SocketChannel channel;
        long arrived;
        long first;
        int sent;

        Client(SocketChannel channel) {
            this.channel = channel;
        }

        long due() {
            return arrived + FIRST_TOKEN_NANOS + sent * GAP_NANOS;
        }
    }

    private ProbeBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024)) {
            Thread serving = new Thread(() -> serve(server));
            serving.setDaemon(true);
            serving.start();
            String address = "127.0.0.1:" + server.socket().getLocalPort();
            probe(address, 256, 256); // Warms the server up.
            report("One at a time", probe(address, 30, 1));
            List<JsonNode> firsts = new ArrayList<>();
            for (int run = 0; run < 10; run++) {
                firsts.addAll(probe(address, 1, 1));
            }
            report("First probe of a fresh JVM", firsts);
            report("256 at once", probe(address, 1024, 256));
        }
    }

    private static List<JsonNode> probe(String address, int count, int atOnce) throws IOException {
        Process process = new ProcessBuilder(
                        "./kvetch",
                        "probe",
                        address,
                        "--json",
                        "--model",
                        "m",
                        "--max-tokens",
                        "" + TOKENS,
                        "--count",
                        "" + count,
                        "--concurrency",
                        "" + atOnce)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return JsonMapper.shared()
                .readTree(process.getInputStream())
                .path("requests")
                .valueStream()
                .toList();
    }

    private static void report(String name, List<JsonNode> requests) {
        BiFunction<String, Integer, Exact> error = (field, place) -> Exact.of(requests.stream()
                .mapToDouble(request -> 1000
                        * Math.abs(request.path(field).asDouble()
                                - Double.parseDouble(
                                        request.path("model").asString().split(" ", -1)[place]))));
        Exact ttft = error.apply("ttft", 0);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | %.2f ms | %.2f ms | %.3f ms |%n",
                name,
                requests.size(),
                ttft.median(),
                ttft.at(0.95),
                error.apply("tpot", 1).median());
    }

    private static void serve(ServerSocketChannel server) {
        Queue<Client> answering = new PriorityQueue<>(Comparator.comparingLong(Client::due));
        ByteBuffer request = ByteBuffer.allocateDirect(1 << 16);
        try (java.nio.channels.Selector selector = java.nio.channels.Selector.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            while (server.isOpen()) {
                selector.select(
                        answering.isEmpty()
                                ? 100
                                : Math.max(1, (answering.peek().due() - System.nanoTime()) / 1_000_000));
                long now = System.nanoTime();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.isAcceptable()) {
                        SocketChannel channel = server.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
                        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Client(channel));
                    } else if (key.attachment() instanceof Client client) {
                        if (client.channel.read(request.clear()) < 0) {
                            client.channel.close();
                        } else if (client.arrived == 0) {
                            client.arrived = now;
                            answering.add(client);
                        }
                    }
                }
                selector.selectedKeys().clear();
                while (!answering.isEmpty() && answering.peek().due() <= System.nanoTime()) {
                    Client client = answering.remove();
                    if (sendToken(client)) {
                        answering.add(client);
                    }
                }
            }
        } catch (IOException closed) {
            // The benchmark has ended.
        }
    }

    private static boolean sendToken(Client client) throws IOException {
        long now = System.nanoTime();
        client.first = client.sent == 0 ? now : client.first;
        String text = (client.sent++ == 0
                        ? "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
                        : "")
                + chunk(
                        "{\"id\":\"chatcmpl-0\",\"object\":\"chat.completion.chunk\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\" word\"},\"finish_reason\":null}]}");
        boolean last = client.sent == TOKENS;
        if (last) {
            text += chunk("{\"model\":\"" + (client.first - client.arrived) / 1e9 + " "
                            + (now - client.first) / 1e9 / (TOKENS - 1)
                            + "\",\"choices\":[{\"finish_reason\":\"length\"}]}")
                    + chunk("[DONE]") + "0\r\n\r\n";
            client.arrived = 0;
            client.sent = 0;
        }
        client.channel.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
        return !last;
    }

    private static String chunk(String data) {
        return Integer.toHexString(data.length() + 8) + "\r\ndata: " + data + "\n\n\r\n";
    }
}

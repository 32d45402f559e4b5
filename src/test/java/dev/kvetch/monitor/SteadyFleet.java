package dev.kvetch.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Serves a real vLLM scrape on many ports of this machine, with counters that rise evenly, so that the true rates are
 * known. Arguments: the first port, and the number of replicas. It prints a line when it is ready.
 */
public final class SteadyFleet {
    static final double OUTPUT_TOKENS_A_SECOND = 500;

    private static final String OUTPUT_TOKENS = "vllm:generation_tokens_total";
    private static final String OUTPUT_TOKENS_PLACE = "<output>";
    private static final long FRESH_MILLIS = 5;

    private final List<String> first;
    private final List<String> second;
    private final long began = System.nanoTime();
    private String[] aroundOutput = {};
    private long wordedSecond = -1;
    private byte[] reply = {};
    private long repliedAt = -FRESH_MILLIS;

    private SteadyFleet() throws IOException {
        List<byte[]> bodies = Traces.bodiesOf(Path.of("src/test/resources/traces/vllm-09.jsonl.gz"));
        IntFunction<List<String>> lines =
                scrape -> new String(bodies.get(scrape), UTF_8).lines().toList();
        IntFunction<List<String>> finished = scrape -> lines.apply(scrape).stream()
                .filter(line -> line.startsWith("vllm:request_success_total"))
                .toList();
        // A second in which a request ends gives every figure.
        int busy = IntStream.range(bodies.size() / 2, bodies.size())
                .filter(scrape -> !finished.apply(scrape).equals(finished.apply(scrape + 1)))
                .findFirst()
                .orElseThrow();
        first = lines.apply(busy);
        second = lines.apply(busy + 1);
    }

    public static void main(String[] args) throws IOException {
        SteadyFleet fleet = new SteadyFleet();
        Selector selector = Selector.open();
        for (int replica = 0; replica < Integer.parseInt(args[1]); replica++) {
            ServerSocketChannel.open()
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]) + replica))
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_ACCEPT);
        }
        System.out.println("ready");
        while (selector.isOpen()) {
            selector.select(fleet::serve);
        }
    }

    private void serve(SelectionKey key) {
        try {
            if (key.channel() instanceof ServerSocketChannel listener) {
                listener.accept().configureBlocking(false).register(key.selector(), SelectionKey.OP_READ);
            } else if (((SocketChannel) key.channel()).read(ByteBuffer.allocate(1024)) < 0) {
                key.channel().close();
            } else {
                for (ByteBuffer rest = ByteBuffer.wrap(reply()); rest.hasRemaining(); ) {
                    ((SocketChannel) key.channel()).write(rest);
                }
            }
        } catch (IOException hungUp) {
            key.cancel();
        }
    }

    /** Output rises by the millisecond. The other counters repeat one second of the recording, each second. */
    private byte[] reply() {
        long millis = (System.nanoTime() - began) / 1_000_000;
        if (millis / 1000 != wordedSecond) {
            wordedSecond = millis / 1000;
            aroundOutput = IntStream.range(0, first.size())
                    .mapToObj(this::line)
                    .collect(Collectors.joining("\n", "", "\n"))
                    .split(OUTPUT_TOKENS_PLACE, -1);
        }
        if (millis - repliedAt >= FRESH_MILLIS) {
            repliedAt = millis;
            String body = String.join(String.valueOf(Math.floor(OUTPUT_TOKENS_A_SECOND * millis / 1000)), aroundOutput);
            reply = ("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: " + body.length() + "\r\n\r\n"
                            + body)
                    .getBytes(UTF_8);
        }
        return reply;
    }

    private String line(int number) {
        String line = first.get(number);
        int value = line.lastIndexOf(' ') + 1;
        if (!line.matches("[\\w:]+_(total|bucket|sum|count)[{ ].*")) {
            return line;
        }
        double from = Double.parseDouble(line.substring(value));
        double rise = Double.parseDouble(second.get(number).substring(value)) - from;
        return line.substring(0, value)
                + (line.startsWith(OUTPUT_TOKENS) ? OUTPUT_TOKENS_PLACE : String.valueOf(from + rise * wordedSecond));
    }
}

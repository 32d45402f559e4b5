package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.runtime.pipeline.Traces;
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
import java.util.function.LongFunction;

/**
 * Serves a fleet on many ports of this machine, and prints a line when it is ready. Arguments: the first port, the number of
 * replicas, and perhaps a recording, which each replica plays over and over at a scrape a second. Without one they serve
 * {@link SteadyScrapes}.
 */
public final class BenchmarkFleet {
    private static final long FRESH_MILLIS = 5;

    private final LongFunction<byte[]> scrapeAfter;
    private final long began = System.nanoTime();
    private byte[] reply = {};
    private long repliedAt = -FRESH_MILLIS;

    private BenchmarkFleet(LongFunction<byte[]> scrapeAfter) {
        this.scrapeAfter = scrapeAfter;
    }

    public static void main(String[] args) throws IOException {
        BenchmarkFleet fleet = new BenchmarkFleet(args.length > 2 ? recorded(Path.of(args[2])) : steady());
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

    private static LongFunction<byte[]> recorded(Path recording) throws IOException {
        List<byte[]> bodies = Traces.bodiesOf(recording);
        return millis -> bodies.get((int) (millis / 1000 % bodies.size()));
    }

    private static LongFunction<byte[]> steady() throws IOException {
        SteadyScrapes scrapes = new SteadyScrapes();
        return millis -> scrapes.after(millis).getBytes(UTF_8);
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

    private byte[] reply() {
        long millis = (System.nanoTime() - began) / 1_000_000;
        if (millis - repliedAt >= FRESH_MILLIS) {
            repliedAt = millis;
            byte[] body = scrapeAfter.apply(millis);
            reply = new okio.Buffer()
                    .writeUtf8("HTTP/1.1 200 OK\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: "
                            + body.length + "\r\n\r\n")
                    .write(body)
                    .readByteArray();
        }
        return reply;
    }
}

package dev.kvetch.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/**
 * Serves {@link SteadyScrapes} on many ports of this machine. Arguments: the first port, and the number of replicas. It
 * prints a line when it is ready.
 */
public final class SteadyFleet {
    private static final long FRESH_MILLIS = 5;

    private final SteadyScrapes scrapes = new SteadyScrapes();
    private final long began = System.nanoTime();
    private byte[] reply = {};
    private long repliedAt = -FRESH_MILLIS;

    private SteadyFleet() throws IOException {}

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

    private byte[] reply() {
        long millis = (System.nanoTime() - began) / 1_000_000;
        if (millis - repliedAt >= FRESH_MILLIS) {
            repliedAt = millis;
            String body = scrapes.after(millis);
            reply = ("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: " + body.length() + "\r\n\r\n"
                            + body)
                    .getBytes(UTF_8);
        }
        return reply;
    }
}

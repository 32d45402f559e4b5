package dev.kvetch.net;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.Optional;
import javax.net.SocketFactory;

/**
 * Makes sockets that note when each read returns. A probe's token has come by then, and what the HTTP client does with it
 * afterwards is no part of the server's time.
 */
public final class StampedSockets extends SocketFactory {
    private static final ThreadLocal<Long> LAST_READ = new ThreadLocal<>();

    /** The {@code nanoTime} of this thread's last read. */
    public static Optional<Long> lastRead() {
        return Optional.ofNullable(LAST_READ.get());
    }

    @Override
    public Socket createSocket() {
        return new Socket(Proxy.NO_PROXY) {
            @Override
            public InputStream getInputStream() throws IOException {
                return new FilterInputStream(super.getInputStream()) {
                    @Override
                    public int read(byte[] into, int from, int most) throws IOException {
                        int count = in.read(into, from, most);
                        LAST_READ.set(System.nanoTime());
                        return count;
                    }
                };
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
        throw unconnectedOnly();
    }

    private static UnsupportedOperationException unconnectedOnly() {
        return new UnsupportedOperationException("OkHttp connects its sockets by itself.");
    }
}

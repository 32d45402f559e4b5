package dev.kvetch.probe;

import dev.kvetch.model.result.Waterfall;
import dev.kvetch.net.StampedSockets;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.OptionalLong;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Times one request, and notes when each stage of its connection ends. */
final class Stopwatch extends okhttp3.EventListener {
    private volatile long started;
    private volatile boolean settled;

    private volatile double dns = Double.NaN;
    private volatile double connect = Double.NaN;
    private volatile double tls = Double.NaN;
    private volatile double sent = Double.NaN;
    private volatile double headers = Double.NaN;
    private double lastEvent;

    /**
     * @param due the {@code nanoTime} from which it counts. Without one it counts from the first use of the network,
     *     since the work of the HTTP client before that is no part of the server's time.
     */
    void start(OptionalLong due) {
        started = due.orElse(System.nanoTime());
        settled = due.isPresent();
    }

    private void networkUsed() {
        if (!settled) {
            settled = true;
            started = System.nanoTime();
        }
    }

    @Override
    public void dnsStart(okhttp3.Call call, String name) {
        networkUsed();
    }

    @Override
    public void connectStart(okhttp3.Call call, InetSocketAddress address, java.net.Proxy proxy) {
        networkUsed();
    }

    /** The headers are only buffered, and go out with the body. */
    @Override
    public void requestBodyStart(okhttp3.Call call) {
        networkUsed();
    }

    double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }

    /** When the event that was just read came in. Of several that came at once, the later ones count from when they are parsed. */
    double eventCame() {
        double read = lastRead();
        lastEvent = read > lastEvent ? read : seconds();
        return lastEvent;
    }

    /** The present, where this thread has read nothing since the request went out, as with HTTP/2 or behind a SOCKS proxy. */
    private double lastRead() {
        return StampedSockets.lastRead()
                .map(nanos -> (nanos - started) / 1e9)
                .filter(read -> read >= sent)
                .orElseGet(this::seconds);
    }

    Waterfall waterfall() {
        return new Waterfall(dns, connect, tls, sent, headers);
    }

    @Override
    public void dnsEnd(okhttp3.Call call, String name, List<InetAddress> addresses) {
        dns = seconds();
    }

    @Override
    public void secureConnectStart(okhttp3.Call call) {
        connect = seconds();
    }

    @Override
    public void secureConnectEnd(okhttp3.Call call, okhttp3.@Nullable Handshake handshake) {
        tls = seconds();
    }

    @Override
    public void connectEnd(
            okhttp3.Call call, InetSocketAddress address, java.net.Proxy proxy, okhttp3.@Nullable Protocol protocol) {
        connect = Double.isNaN(tls) ? seconds() : connect;
    }

    @Override
    public void requestBodyEnd(okhttp3.Call call, long bytes) {
        sent = seconds();
    }

    @Override
    public void responseHeadersEnd(okhttp3.Call call, Response response) {
        headers = lastRead();
    }
}

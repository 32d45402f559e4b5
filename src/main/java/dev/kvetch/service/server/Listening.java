package dev.kvetch.service.server;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.model.text.Text;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.util.HostPort;

/**
 * Where a service listens, and whom it lets in.
 *
 * @param tls its certificate and key
 * @param allowsPlain whether it may go without TLS on an address other than loopback
 * @param names the host names by which it may be called, besides its own
 */
public record Listening(
        InetSocketAddress address,
        Optional<Secret> readToken,
        Optional<Secret> actToken,
        Optional<Access.ClientCertificate> tls,
        boolean allowsPlain,
        Set<String> names) {
    public static final String USUAL_ADDRESS = "127.0.0.1:9470";

    private static final int SHORTEST_TOKEN = 16;

    /** @throws ConfigException when it would be open to the network, or a token is too weak */
    public Listening {
        List<String> tokens = Stream.of(readToken, actToken)
                .flatMap(Optional::stream)
                .map(Secret::reveal)
                .toList();
        if (tokens.stream().anyMatch(token -> !token.matches("[!-~]{" + SHORTEST_TOKEN + ",}"))) {
            throw new ConfigException("a token needs at least " + SHORTEST_TOKEN
                    + " ASCII characters and no space; make one with: openssl rand -hex 24");
        }
        if (tokens.size() == 2 && tokens.get(0).equals(tokens.get(1))) {
            throw new ConfigException("the token for reading and the token for acting must differ");
        }
        if (!address.getAddress().isLoopbackAddress()) {
            if (tokens.isEmpty()) {
                throw new ConfigException(
                        "an address other than loopback needs a token; give --read-token-file, --act-token-file or both");
            }
            if (tls.isEmpty() && !allowsPlain) {
                throw new ConfigException(
                        "an address other than loopback needs TLS; give --tls-cert and --tls-key, or --no-tls to send the tokens in the clear");
            }
        }
    }

    /** Reads {@code HOST:PORT}, or a port alone, which is on loopback. Port 0 is any that is free. */
    public static InetSocketAddress parseAddress(String typed) {
        Matcher parts = Pattern.compile("(?:(\\[[^]]+]|[^:]*):)?(\\d{1,5})").matcher(typed.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new ConfigException(
                    "\"" + Text.line(typed, 60) + "\" is not an address; write HOST:PORT, such as " + USUAL_ADDRESS);
        }
        String host = requireNonNullElse(parts.group(1), "127.0.0.1");
        InetSocketAddress address =
                new InetSocketAddress(host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(parts.group(2)));
        if (address.isUnresolved()) {
            throw new ConfigException("the name \"" + Text.line(host, 60) + "\" is not known");
        }
        return address;
    }

    boolean isOnLoopback() {
        return address.getAddress().isLoopbackAddress();
    }

    String url(int port) {
        String host = address.getHostString();
        return (tls.isPresent() ? "https://" : "http://") + new HostPort(host, port);
    }
}

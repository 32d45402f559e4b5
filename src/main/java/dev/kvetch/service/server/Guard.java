package dev.kvetch.service.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Secret;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** Decides what a request may do. */
final class Guard {
    private static final Pattern LOOPBACK = Pattern.compile("localhost\\.?|127(\\.\\d{1,3}){3}|\\[::1]");
    private static final Pattern NUMERIC = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");

    private final Listening listening;
    private final Set<String> names;

    /** @param certified the names in its certificate */
    Guard(Listening listening, Collection<String> certified) {
        this.listening = listening;
        this.names = Stream.of(
                        listening.names(),
                        certified,
                        List.of(listening.address().getHostString()))
                .flatMap(Collection::stream)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /**
     * A web page can make a browser call this machine, under the page's own name or from its own origin. The port is not
     * checked, since a tunnel changes it.
     */
    void checkCaller(HttpFields headers) {
        String host = requireNonNullElse(headers.get(HttpHeader.HOST), "").toLowerCase(Locale.ROOT);
        String name = host.replaceFirst(":\\d*$", "");
        boolean known = LOOPBACK.matcher(name).matches()
                || names.contains(name)
                || names.contains(name.replaceFirst("^[^.]+", "*"))
                || (!listening.isOnLoopback() && NUMERIC.matcher(name).matches());
        if (!known) {
            throw new Refusal(
                    403,
                    "this service does not answer to that host name; start it with --allow-host NAME to allow one");
        }
        String origin = headers.get(HttpHeader.ORIGIN);
        if (origin != null
                && !origin.toLowerCase(Locale.ROOT)
                        .replaceFirst("^https?://", "")
                        .equals(host)) {
            throw new Refusal(403, "this service takes no request from a web page of another origin");
        }
    }

    /** All that the request may do, which includes {@code needed}. */
    Set<Right> rights(HttpFields headers, Right needed) {
        if (needed == Right.NONE) {
            return EnumSet.of(Right.NONE);
        }
        Optional<String> shown = Optional.ofNullable(headers.get(HttpHeader.AUTHORIZATION))
                .map(value -> value.replaceFirst("(?i)^Bearer +", ""));
        boolean hasTokens =
                listening.readToken().isPresent() || listening.actToken().isPresent();
        Set<Right> rights = EnumSet.of(Right.READ);
        if (matches(shown, listening.actToken())) {
            rights = EnumSet.allOf(Right.class);
        } else if (!hasTokens) {
            rights.add(Right.ACT);
        } else if (!matches(shown, listening.readToken())) {
            if (shown.isPresent()) {
                throw new Refusal(401, "the service does not know this token");
            }
            if (listening.readToken().isPresent() || !listening.isOnLoopback()) {
                throw new Refusal(401, "the service needs a token; set KVETCH_TOKEN, or give --api-key-file");
            }
        }
        if (!rights.contains(needed)) {
            throw new Refusal(
                    403,
                    listening.actToken().isPresent()
                            ? "this needs the service's token for acting; set KVETCH_TOKEN to it, or give --api-key-file"
                            : "this needs a token for acting, and the service has none; start it with --act-token-file");
        }
        return rights;
    }

    /** The token is read each time, so that it can be changed while the service runs. */
    private static boolean matches(Optional<String> shown, Optional<Secret> token) {
        try {
            return shown.isPresent()
                    && token.isPresent()
                    && MessageDigest.isEqual(
                            shown.get().getBytes(UTF_8), token.get().reveal().getBytes(UTF_8));
        } catch (ConfigException unreadable) {
            throw new Refusal(503, "the service cannot read its own token");
        }
    }
}

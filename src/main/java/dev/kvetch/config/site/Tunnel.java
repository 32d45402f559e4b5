package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * An HTTP or SOCKS5 proxy. Either way, the names of targets are resolved at its far end.
 *
 * @param login {@code user:password}, for an HTTP proxy
 */
public record Tunnel(boolean socks, String host, int port, Optional<Secret.Asked> login) {
    /** In place of a URL: connect directly, whatever the environment says. */
    public static final String NONE = "none";

    /** @throws ConfigException whose message never holds the password */
    public static Optional<Tunnel> parse(String typed) {
        String text = typed.strip();
        if (text.equalsIgnoreCase(NONE)) {
            return Optional.empty();
        }
        String scheme =
                text.contains("://") ? text.substring(0, text.indexOf("://")).toLowerCase(Locale.ROOT) : "http";
        HttpUrl url = HttpUrl.parse("http://" + text.replaceFirst("^\\w+://", ""));
        boolean socks = scheme.matches("socks(5h?)?");
        if (url == null || !(socks || scheme.equals("http"))) {
            throw new ConfigException("a proxy is socks5://HOST:PORT, as ssh -D gives, or http://HOST:PORT, or none");
        }
        if (socks && !url.username().isEmpty()) {
            throw new ConfigException("a SOCKS proxy with a password is not supported");
        }
        return Optional.of(new Tunnel(
                socks,
                url.host(),
                socks && !text.matches(".*:\\d+/?") ? 1080 : url.port(),
                Optional.of(new Secret.Asked(url.username() + ":" + url.password()))
                        .filter(login -> !url.username().isEmpty())));
    }

    /** As curl reads the variables. This machine's own addresses are reached directly. */
    public static Optional<Tunnel> fromEnvironment(HttpUrl url, Function<String, Optional<String>> environment) {
        Function<String, Optional<String>> variable = name -> environment
                .apply(name)
                .or(() -> environment.apply(name.toUpperCase(Locale.ROOT)))
                .filter(value -> !value.isBlank());
        if (url.host().matches("localhost|127(\\.\\d+){3}|::1")
                || variable.apply("no_proxy").stream()
                        .flatMap(list ->
                                Arrays.stream(list.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)))
                        .anyMatch(entry -> excludes(entry, url))) {
            return Optional.empty();
        }
        return Stream.of(url.scheme() + "_proxy", "all_proxy")
                .filter(name -> variable.apply(name).isPresent())
                .findFirst()
                .flatMap(name -> {
                    try {
                        return parse(variable.apply(name).orElseThrow());
                    } catch (ConfigException wrong) {
                        throw new ConfigException(name + ": " + wrong.getMessage(), wrong);
                    }
                });
    }

    /** For a site or a flag, which must hold no password. */
    public static Secret setting(String typed) {
        if (parse(typed).flatMap(Tunnel::login).isPresent()) {
            throw new ConfigException(
                    "a proxy's password belongs in a variable or a file: set https_proxy, or write proxy: {env: NAME} in the site");
        }
        return new Secret.Open(typed.strip());
    }

    public String name() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static boolean excludes(String entry, HttpUrl url) {
        String name = entry.replaceFirst("^\\*?\\.", "")
                .replaceFirst(":" + url.port() + "$", "")
                .replaceAll("[\\[\\]]", "");
        String quad = "\\d{1,3}(\\.\\d{1,3}){3}";
        if (name.matches(quad + "/\\d\\d?") && url.host().matches(quad)) {
            ToLongFunction<String> number = address -> Arrays.stream(address.split("[./]", -1))
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .reduce(0, (high, low) -> high * 256 + low);
            int free = Math.max(0, 32 - Integer.parseInt(name.substring(name.indexOf('/') + 1)));
            return number.applyAsLong(name) >> free == number.applyAsLong(url.host()) >> free;
        }
        return name.equals("*")
                || (!name.isEmpty() && (url.host().equals(name) || url.host().endsWith("." + name)));
    }
}

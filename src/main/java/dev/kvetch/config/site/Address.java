package dev.kvetch.config.site;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * Where a server is. {@code base} is what the API's paths are added to; {@code metrics} is set when the user named the
 * page of metrics itself. Neither holds credentials.
 */
public record Address(HttpUrl base, Optional<HttpUrl> metrics) {
    private static final Pattern API_PATH =
            Pattern.compile("(?i)(/prometheus/metrics|(/v1)?(/metrics|/chat/completions|/completions|/models)?)/*$");

    static Address of(HttpUrl typed) {
        HttpUrl url =
                typed.newBuilder().username("").password("").fragment(null).build();
        String path = url.encodedPath();
        HttpUrl base = url.newBuilder()
                .encodedPath(API_PATH.matcher(path).replaceFirst("") + "/")
                .query(null)
                .build();
        boolean namesMetrics = path.toLowerCase(Locale.ROOT).matches(".*metrics/*") || url.query() != null;
        return new Address(base, namesMetrics ? Optional.of(url) : Optional.empty());
    }

    public HttpUrl resolve(String path) {
        return base.newBuilder().addEncodedPathSegments(path.substring(1)).build();
    }

    /** Such as {@code gpu-3:8000}, or {@code gateway:443/team-a} behind a path. */
    public String shortName() {
        String host = base.host().contains(":") ? "[" + base.host() + "]" : base.host();
        return host + ":" + base.port() + base.encodedPath().replaceAll("/$", "");
    }

    /** Reads back as the same address. */
    public String url() {
        return metrics.map(HttpUrl::toString).orElse(base.toString().replaceAll("/$", ""));
    }

    /** The same on another host. */
    public Address at(String host) {
        return new Address(
                base.newBuilder().host(host).build(),
                metrics.map(url -> url.newBuilder().host(host).build()));
    }

    /** A path that leads outside the base is ignored, since it may come from a pod's annotation. */
    public Address withMetricsAt(String path) {
        HttpUrl url =
                base.newBuilder().addPathSegments(path.replaceFirst("^/+", "")).build();
        return path.equals("/metrics") || !url.encodedPath().startsWith(base.encodedPath())
                ? this
                : new Address(base, Optional.of(url));
    }
}

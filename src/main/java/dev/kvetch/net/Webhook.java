package dev.kvetch.net;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts JSON to a URL that the user gave. No target's credentials go with it. */
public final class Webhook {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    /** A shorter part of a URL, such as "hooks" or "v2", is no secret. */
    private static final int SHORTEST_HIDDEN = 8;

    /**
     * Why a post failed, in words that hold no secret.
     *
     * @param passing whether the same post may succeed later
     * @param retryAfter how long the receiver asks to be left alone
     */
    public record Failure(String why, boolean passing, Optional<Duration> retryAfter) {}

    private Webhook() {}

    /** @param secrets those in the body, which an error message may repeat */
    public static Optional<Failure> post(
            Http http, HttpUrl url, Access given, String json, List<String> secrets, Duration timeout) {
        Access access =
                url.username().isEmpty() ? given : given.withLogin(url.username(), new Secret.Asked(url.password()));
        Endpoint endpoint = http.endpoint(new Address(url, Optional.empty()), access);
        Request request = new Request.Builder()
                .url(url)
                .post(RequestBody.create(json, MediaType.get("application/json")))
                .build();
        try (Response response = endpoint.call(request, timeout).execute()) {
            int status = response.code();
            LOG.debug("The webhook answered HTTP {}", status);
            if (response.isSuccessful()) {
                return Optional.empty();
            }
            String body = Endpoint.excerpt(response);
            String message = Problems.errorMessage(body);
            String said = Text.line(
                    endpoint.quote(hidden(message.isEmpty() && body.startsWith("\"") ? body : message, url, secrets)),
                    160);
            return Optional.of(new Failure(
                    "HTTP " + status + (said.isEmpty() ? "" : " (" + said + ")"),
                    status >= 500 || status == 408 || status == 429,
                    retryAfter(response)));
        } catch (IOException failed) {
            Problem problem = Problems.of(failed, endpoint, timeout);
            LOG.debug("The webhook failed: {}", problem.forLog());
            return Optional.of(new Failure(hidden(problem.what(), url, secrets), true, Optional.empty()));
        }
    }

    /** HTTP allows a number of seconds or a date. The date is set against the receiver's own clock. */
    private static Optional<Duration> retryAfter(Response response) {
        String value = requireNonNullElse(response.header("Retry-After"), "").strip();
        if (value.matches("\\d{1,9}")) {
            return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
        }
        Instant now = requireNonNullElse(response.headers().getInstant("Date"), Instant.now());
        return Optional.ofNullable(response.headers().getInstant("Retry-After"))
                .map(then -> Duration.between(now, then));
    }

    private static String hidden(String text, HttpUrl url, List<String> secrets) {
        String shown = text;
        for (String secret : Stream.of(
                        Stream.of(url.encodedPath(), requireNonNullElse(url.encodedQuery(), "")),
                        url.pathSegments().stream(),
                        url.queryParameterNames().stream().flatMap(name -> url.queryParameterValues(name).stream()),
                        secrets.stream())
                .flatMap(Function.identity())
                .filter(part -> part != null && part.length() >= SHORTEST_HIDDEN)
                .toList()) {
            shown = shown.replace(secret, HiddenSecrets.HIDDEN);
        }
        return shown;
    }
}

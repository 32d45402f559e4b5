package dev.kvetch.net;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.model.cause.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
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

    private Webhook() {}

    /** @return why it failed, if it did */
    public static Optional<String> post(Http http, Secret url, String json, Duration timeout) {
        HttpUrl parsed;
        try {
            parsed = HttpUrl.parse(url.reveal());
        } catch (ConfigException missing) {
            LOG.debug("The webhook's URL cannot be read");
            return Optional.of(missing.getMessage());
        }
        if (parsed == null) {
            LOG.debug("The webhook's URL is not valid");
            return Optional.of("its URL does not begin with http:// or https://");
        }
        Access access = parsed.username().isEmpty()
                ? Access.OPEN
                : Access.OPEN.withLogin(parsed.username(), new Secret.Asked(parsed.password()));
        Endpoint endpoint = http.endpoint(new Address(parsed, Optional.empty()), access);
        Request request = new Request.Builder()
                .url(parsed)
                .post(RequestBody.create(json, MediaType.get("application/json")))
                .build();
        try (Response response = endpoint.call(request, timeout).execute()) {
            LOG.debug("The webhook answered HTTP {}", response.code());
            return response.isSuccessful() ? Optional.empty() : Optional.of("HTTP " + response.code());
        } catch (IOException failed) {
            Problem problem = Problems.of(failed, endpoint, timeout);
            LOG.debug("The webhook failed: {}", problem.forLog());
            return Optional.of(problem.what());
        }
    }
}

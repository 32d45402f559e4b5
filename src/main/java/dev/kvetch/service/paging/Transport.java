package dev.kvetch.service.paging;

import dev.kvetch.config.site.Access;
import dev.kvetch.net.Http;
import dev.kvetch.net.Webhook;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Carries a post to a receiver. It blocks, for a limited time. */
public interface Transport {
    Duration TIMEOUT = Duration.ofSeconds(10);

    /**
     * @param secrets those that the body holds
     * @throws ConfigException when a certificate or the proxy cannot be used
     */
    Optional<Webhook.Failure> post(HttpUrl url, Access access, String json, List<String> secrets);

    static Transport over(Http http) {
        return (url, access, json, secrets) -> Webhook.post(http, url, access, json, secrets, TIMEOUT);
    }
}

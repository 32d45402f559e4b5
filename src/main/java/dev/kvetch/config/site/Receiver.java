package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.kpi.Severity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import okhttp3.HttpUrl;

/**
 * A place that alerts are sent to, and which ones.
 *
 * @param name stands for it in messages and metrics, since its URL is often a secret
 * @param severity the least that it gets
 * @param models those whose incidents it gets; empty for all
 * @param routingKey PagerDuty's
 */
public record Receiver(
        String name,
        Kind kind,
        Secret url,
        Access access,
        Severity severity,
        Set<String> models,
        Optional<Secret> routingKey,
        AlertmanagerOptions alertmanager) {
    public enum Kind {
        WEBHOOK,
        ALERTMANAGER,
        SLACK,
        TEAMS,
        PAGERDUTY,
        /** The site's {@code webhook}, which hears only of incidents that are new or have changed. */
        NEWS_WEBHOOK;

        /** Those that a site or a flag can name. */
        public static final List<Kind> NAMED = List.of(WEBHOOK, ALERTMANAGER, SLACK, TEAMS, PAGERDUTY);

        public String id() {
            return this == NEWS_WEBHOOK ? WEBHOOK.id() : name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * @param labels are added to each alert
     * @param resend how often a firing alert is posted again
     * @param watchdog whether one more alert fires for as long as Kvetch watches
     */
    public record AlertmanagerOptions(Map<String, String> labels, Duration resend, boolean watchdog) {
        public static final AlertmanagerOptions USUAL = new AlertmanagerOptions(Map.of(), Duration.ofMinutes(1), false);
    }

    public static final String ROUTING_KEY_VARIABLE = "PAGERDUTY_ROUTING_KEY";

    /** It gets every alert, and needs no login. */
    public static Receiver of(String name, Kind kind, Secret url) {
        return new Receiver(
                name, kind, url, Access.OPEN, Severity.WARNING, Set.of(), Optional.empty(), AlertmanagerOptions.USUAL);
    }

    /** Reads {@code KIND=URL}. In place of the URL, {@code env:NAME} or {@code file:PATH} says where it is kept. */
    public static Receiver parse(String typed) {
        String[] parts = typed.strip().split("=", 2);
        // What stands before a wrong "=" may be a part of a secret URL.
        if (parts.length < 2 || !parts[0].matches("[\\w -]{1,30}")) {
            throw new ConfigException("write KIND=URL, such as alertmanager=http://127.0.0.1:9093");
        }
        Kind kind = Spelling.choose(parts[0], "kind of receiver", Kind.NAMED, Kind::id);
        return of(kind.id(), kind, parseUrl(parts[1]));
    }

    public static Secret parseUrl(String typed) {
        String text = typed.strip();
        if (text.startsWith("env:")) {
            return new Secret.FromEnvironment(text.substring("env:".length()));
        }
        return text.startsWith("file:")
                ? new Secret.FromFile(Path.of(text.substring("file:".length())))
                : Site.parseWebhook(text);
    }

    public Receiver named(String newName) {
        return new Receiver(newName, kind, url, access, severity, models, routingKey, alertmanager);
    }

    /** An incident whose model is not known goes to every receiver, since a page too many is better than none. */
    public boolean takes(Severity worst, List<String> affected) {
        return worst.compareTo(severity) >= 0
                && (models.isEmpty() || affected.isEmpty() || !Collections.disjoint(models, affected));
    }

    /** @throws ConfigException when its URL cannot be read, or is none */
    public HttpUrl address() {
        HttpUrl parsed = HttpUrl.parse(url.reveal());
        if (parsed == null) {
            throw new ConfigException("its URL does not begin with http:// or https://");
        }
        return parsed;
    }

    /**
     * The site's, or the one in the URL that PagerDuty shows for an integration, or the environment's. A relay may add
     * the key itself, so only PagerDuty's own hosts need one.
     */
    public String revealRoutingKey() {
        HttpUrl address = address();
        String key = routingKey
                .map(Secret::reveal)
                .or(() -> Optional.ofNullable(address.queryParameter("routing_key")))
                .or(() -> address.pathSegments().stream()
                        .filter(part -> part.matches("\\w{32}"))
                        .findFirst())
                .or(() -> Optional.ofNullable(System.getenv(ROUTING_KEY_VARIABLE)))
                .orElse("")
                .strip();
        if (key.isEmpty() && address.host().endsWith(".pagerduty.com")) {
            throw new ConfigException(
                    "PagerDuty needs a routing key; set " + ROUTING_KEY_VARIABLE + ", or give routing-key in the site");
        }
        return key;
    }
}

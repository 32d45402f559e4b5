package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Span;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A time in which some incidents interrupt nobody. With no source and no model it covers the whole site.
 *
 * @param incident the id of the incident that it was set on. It covers that cause on those sources in later incidents too.
 * @param cause empty for any, as for planned work
 * @param sources replicas, or targets with all their replicas
 */
public record Silence(
        String by,
        String reason,
        Span span,
        Optional<String> incident,
        Optional<Cause> cause,
        Set<String> sources,
        Set<String> models) {
    public static final Duration LONGEST = Duration.ofDays(31);

    public static Silence of(Incident incident, String by, String reason, Span span) {
        return new Silence(
                by,
                reason,
                span,
                Optional.of(incident.key()),
                Optional.of(incident.cause()),
                Set.copyOf(incident.sources()),
                Set.of());
    }

    public static Silence planned(Set<String> sources, Set<String> models, String by, String reason, Span span) {
        return new Silence(by, reason, span, Optional.empty(), Optional.empty(), sources, models);
    }

    /** Short enough to type, and the same in every process. */
    public String id() {
        int hash = Objects.hash(by, reason, span.from(), span.to(), incident.orElse(""), sources, models);
        return "s" + Integer.toUnsignedString(hash, Character.MAX_RADIX);
    }

    public boolean isOn(long now) {
        return span.from() <= now && now < span.to();
    }

    /** @param model empty when it is not known */
    boolean covers(Incident open, String source, String model) {
        // Another name for the same trouble, as after a restart, is no news unless it is worse.
        if (incident.equals(Optional.of(open.key())) && !open.isWorseSince(span.from())) {
            return true;
        }
        return cause.map(open.cause()::equals).orElse(true)
                && ((sources.isEmpty() && models.isEmpty())
                        || models.contains(model)
                        || sources.stream().anyMatch(name -> source.equals(name) || source.startsWith(name + "/")));
    }
}

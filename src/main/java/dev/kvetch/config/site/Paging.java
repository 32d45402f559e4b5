package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who is told of incidents.
 *
 * @param heartbeat a dead-man's switch, which alarms when Kvetch stops calling it
 */
public record Paging(List<Receiver> receivers, Optional<Heartbeat> heartbeat) {
    public static final Paging NONE = new Paging(List.of(), Optional.empty());
    public static final int MOST_RECEIVERS = 50;

    public record Heartbeat(Secret url, Duration every) {
        public static final Duration USUAL = Duration.ofMinutes(1);
    }

    /** It keeps its name if that is free, and otherwise gets a number after it. */
    public Paging with(Receiver added) {
        if (receivers.size() >= MOST_RECEIVERS) {
            throw new ConfigException("a site has at most " + MOST_RECEIVERS + " receivers");
        }
        String name = added.name();
        for (int number = 2; has(name); number++) {
            name = added.name() + "-" + number;
        }
        return new Paging(
                Stream.concat(receivers.stream(), Stream.of(added.named(name))).toList(), heartbeat);
    }

    public Paging withHeartbeat(Optional<Heartbeat> other) {
        return new Paging(receivers, other);
    }

    public boolean has(String name) {
        return receivers.stream().anyMatch(receiver -> receiver.name().equals(name));
    }

    /**
     * Reads each secret once, so that a missing one is found now and not when a page is due.
     *
     * @throws ConfigException names the receiver
     */
    public void check() {
        for (Receiver receiver : receivers) {
            try {
                receiver.address();
                receiver.access().secret().ifPresent(Secret::reveal);
                if (receiver.kind() == Receiver.Kind.PAGERDUTY) {
                    receiver.revealRoutingKey();
                }
            } catch (ConfigException wrong) {
                throw new ConfigException("the receiver " + receiver.name() + ": " + wrong.getMessage(), wrong);
            }
        }
        heartbeat.ifPresent(beat -> beat.url().reveal());
    }
}

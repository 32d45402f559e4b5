package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.AbsenceWording;
import dev.kvetch.service.client.RemoteFeed;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tells a terminal when its service is lost, and on the service's return what happened meanwhile. One thread. */
final class ServiceNews {
    private final RemoteFeed service;
    private final Shell shell;
    private final Duration every;
    private Optional<Snapshot> previous = Optional.empty();
    private boolean lost;
    private boolean wasLost;

    ServiceNews(RemoteFeed service, Shell shell, Duration every) {
        this.service = service;
        this.shell = shell;
        this.every = every;
    }

    void tellLoss() {
        Optional<String> why = service.lost();
        if (why.isPresent() && !lost) {
            shell.warn(why.get() + ". Kvetch keeps trying.");
        }
        lost = why.isPresent();
        wasLost |= lost;
    }

    void tellAbsence(Snapshot now) {
        Duration usual = Collections.max(List.of(every, service.site().interval()));
        previous.filter(before -> wasLost || AbsenceWording.isGap(before, now, usual))
                .ifPresent(before -> {
                    try {
                        shell.warn(AbsenceWording.ofService(
                                before,
                                now,
                                service.history().orElseThrow().incidents(new Span(before.time(), now.time()), 100),
                                shell.times()));
                    } catch (ConfigException lostAgain) {
                        shell.warn(String.valueOf(lostAgain.getMessage()));
                    }
                });
        previous = Optional.of(now);
        wasLost = false;
    }
}

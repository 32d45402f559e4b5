package dev.kvetch.net;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import okio.AsyncTimeout;

/**
 * Okio wakes its watchdog thread whenever a call's time-out is the earliest of all, which for scrapes that follow each
 * other is every time. This one comes before any scrape's and renews itself, so the watchdog sleeps through them.
 */
final class EarliestTimeout extends AsyncTimeout {
    private static final long SECONDS = 4;
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private EarliestTimeout() {}

    /** One serves the whole program. */
    static void start() {
        if (!STARTED.getAndSet(true)) {
            EarliestTimeout timeout = new EarliestTimeout();
            timeout.timeout(SECONDS, TimeUnit.SECONDS);
            timeout.enter();
        }
    }

    @Override
    protected void timedOut() {
        exit();
        enter();
    }
}

package dev.kvetch.cli;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets Ctrl+C end a command's work in good order, so that what it has so far is printed and saved. */
final class Interruption {
    private static final int GRACE_SECONDS = 15;

    interface Work {
        int run() throws IOException, InterruptedException;
    }

    private Interruption() {}

    /** @param stop must make the work return soon */
    static int during(Runnable stop, Work work) throws IOException, InterruptedException {
        CountDownLatch done = new CountDownLatch(1);
        Thread hook = new Thread(() -> {
            stop.run();
            try {
                var unused = done.await(GRACE_SECONDS, TimeUnit.SECONDS);
            } catch (InterruptedException impatient) {
                Thread.currentThread().interrupt();
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return work.run();
        } finally {
            done.countDown();
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException shuttingDown) {
                // The hook is running, and ends now.
            }
        }
    }
}

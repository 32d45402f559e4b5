package dev.kvetch.cli;

import java.util.function.DoubleConsumer;

/** Tells on stderr how far a slow piece of work has come. A quick one says nothing. */
final class Progress implements DoubleConsumer {
    private static final long EVERY_NANOS = 3_000_000_000L;

    private final Shell shell;
    private final String activity;
    private long told = System.nanoTime();

    Progress(Shell shell, String activity) {
        this.shell = shell;
        this.activity = activity;
    }

    @Override
    public void accept(double share) {
        if (System.nanoTime() - told >= EVERY_NANOS && share < 1) {
            told = System.nanoTime();
            shell.warn(activity + ": " + (int) (100 * share) + "%");
        }
    }
}

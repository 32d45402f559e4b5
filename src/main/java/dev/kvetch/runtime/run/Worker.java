package dev.kvetch.runtime.run;

import java.time.Duration;
import java.util.concurrent.Executor;

/** One thread that runs its tasks in order. A task that fails is reported, and the next one runs. */
public interface Worker extends Executor {
    /** Makes the workers of a feed. Tests give all of them one thread and a virtual clock. */
    interface Factory {
        Worker start(String name);
    }

    void after(Duration delay, Runnable task);

    /** At a fixed rate, until the result is run. */
    Runnable every(Duration first, Duration period, Runnable task);

    /** Runs the tasks that are due, and waits for them no longer than {@code grace}. Later tasks are ignored. */
    void stop(Duration grace);
}

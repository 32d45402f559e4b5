package dev.kvetch.runtime.run;

import dev.kvetch.net.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A worker on a real thread and the real clock. */
public final class ThreadWorker implements Worker {
    private final ScheduledThreadPoolExecutor thread;

    public ThreadWorker(String name) {
        thread = new ScheduledThreadPoolExecutor(1, new DaemonThreads(name), new ThreadPoolExecutor.DiscardPolicy());
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** An executor would swallow the failure. Watching must go on, and the fault must be seen. */
    static void attempt(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException fault) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), fault);
        }
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(() -> attempt(task));
    }

    @Override
    public void after(Duration delay, Runnable task) {
        var unused = thread.schedule(() -> attempt(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public Runnable every(Duration first, Duration period, Runnable task) {
        Future<?> schedule = thread.scheduleAtFixedRate(
                () -> attempt(task), first.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
        return () -> schedule.cancel(false);
    }

    @Override
    public void stop(Duration grace) {
        thread.shutdown();
        try {
            var unused = thread.awaitTermination(grace.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }
}

package dev.kvetch.net;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import okhttp3.ConnectionPool;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Makes pools of connections. OkHttp wakes a thread to tidy a pool after every request, which for a fleet costs a tenth
 * of all that Kvetch does. These are tidied twice a second instead, which only an internal class of OkHttp allows.
 */
final class Pools {
    private static final long TIDY_EVERY_MILLIS = 500;

    private static final int MOST_IDLE = 2000;

    /** Below the 5 s for which uvicorn keeps a connection, so that none is reused as it closes. */
    private static final int KEEP_ALIVE_SECONDS = 4;

    private Pools() {}

    static ConnectionPool newPool() {
        return newPool(() -> TimedCleanup.newPool());
    }

    static ConnectionPool newPool(Supplier<ConnectionPool> internal) {
        try {
            return internal.get();
        } catch (LinkageError otherOkHttp) {
            return new ConnectionPool(MOST_IDLE, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** All use of OkHttp's internals is in here, so that this class alone fails to load when they change. */
    private static final class TimedCleanup implements TaskRunner.Backend {
        private static final TaskRunner RUNNER =
                new TaskRunner(new TimedCleanup(), TaskRunner.INSTANCE.getLogger$okhttp());

        private final TaskRunner.Backend usual = TaskRunner.INSTANCE.getBackend();

        static ConnectionPool newPool() {
            return new ConnectionPool(
                    MOST_IDLE, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS, RUNNER, ConnectionListener.Companion.getNONE());
        }

        @Override
        public long nanoTime() {
            return usual.nanoTime();
        }

        @Override
        public void coordinatorNotify(TaskRunner runner) {}

        @Override
        public void coordinatorWait(TaskRunner runner, long nanos) {
            usual.coordinatorWait(runner, TimeUnit.MILLISECONDS.toNanos(TIDY_EVERY_MILLIS));
        }

        @Override
        public <T> BlockingQueue<T> decorate(BlockingQueue<T> queue) {
            return queue;
        }

        @Override
        public void execute(TaskRunner runner, Runnable task) {
            usual.execute(runner, task);
        }
    }
}

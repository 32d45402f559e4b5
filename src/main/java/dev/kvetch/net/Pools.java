package dev.kvetch.net;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Makes pools of connections. OkHttp wakes a thread to tidy a pool after every request, which for a fleet costs a tenth
 * of all that Kvetch does. These are tidied twice a second instead, which only an internal class of OkHttp allows.
 */
final class Pools {
    private static final long TIDY_EVERY_MILLIS = 500;

    private static final TaskRunner TIDIER = new TaskRunner(new Unhurried(), TaskRunner.INSTANCE.getLogger$okhttp());

    private Pools() {}

    /** Idle connections are dropped before uvicorn's 5 s keep-alive runs out, so that none is reused as it closes. */
    static ConnectionPool newPool() {
        return new ConnectionPool(2000, 4, TimeUnit.SECONDS, TIDIER, ConnectionListener.Companion.getNONE());
    }

    private static final class Unhurried implements TaskRunner.Backend {
        private final TaskRunner.Backend usual = TaskRunner.INSTANCE.getBackend();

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

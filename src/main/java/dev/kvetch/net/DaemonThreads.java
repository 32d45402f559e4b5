package dev.kvetch.net;

import java.util.concurrent.ThreadFactory;

/** Makes threads that do not keep Kvetch running, since one that waits on the network may wait for long. */
public record DaemonThreads(String name) implements ThreadFactory {
    @Override
    public Thread newThread(Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}

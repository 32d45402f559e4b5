package dev.kvetch.ui.state;

import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Does work away from the window's thread, one piece at a time. Of those that come meanwhile, only the newest is done. */
public final class LatestJob<T> {

    private final Background background;
    private final Consumer<T> onResult;
    private final Consumer<String> onFailure;
    private @Nullable Callable<T> waiting;
    private boolean busy;
    private boolean dropped;

    public LatestJob(Background background, Consumer<T> onResult, Consumer<String> onFailure) {

        this.background = background;
        this.onResult = onResult;
        this.onFailure = onFailure;
    }

    public void start(Callable<T> work) {
        if (busy) {
            waiting = work;
            return;
        }
        busy = true;
        dropped = false;
        waiting = null;
        background.run(
                work, result -> finish(() -> onResult.accept(result)), why -> finish(() -> onFailure.accept(why)));
    }

    /** Nothing that was started before is reported. */
    public void drop() {
        dropped = true;
        waiting = null;
    }

    private void finish(Runnable report) {
        boolean wanted = !dropped;
        busy = false;
        if (waiting != null) {
            start(waiting);
        }
        if (wanted) {
            report.run();
        }
    }
}

package dev.kvetch.ui.state;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.query.HistoryReader;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** Where screens ask for a probe, and hand in the ones that they ran. */
public final class ProbeDesk {
    private static final int MOST_RUNS = 50;

    /** Newest first. */
    public final ObservableList<ProbeRun> runs = FXCollections.observableArrayList();

    private final Session session;
    private Optional<ProbeWish> wish = Optional.empty();

    ProbeDesk(Session session) {
        this.session = session;
    }

    /** Goes to the present and to the Probe screen, which takes the wish. */
    public void ask(ProbeWish wanted) {
        wish = Optional.of(wanted);
        session.lookback.end.set(OptionalLong.empty());
        session.paused.set(false);
        session.page.set(Page.PROBE);
    }

    public Optional<ProbeWish> takeWish() {
        Optional<ProbeWish> taken = wish;
        wish = Optional.empty();
        return taken;
    }

    /** Its finding joins the evidence of any incident that it bears on. */
    public void handIn(ProbeRun timed) {
        ProbeRun run = session.classroom().map(room -> timed.at(room.now())).orElse(timed);
        runs.setAll(
                Stream.concat(Stream.of(run), runs.stream()).limit(MOST_RUNS).toList());
        if (run.results().stream().noneMatch(ProbeResult::stopped)) {
            session.send(new Command.AddProbe(run));
        }
    }

    /** Lists the stored ones from before this time, under any that are run meanwhile. */
    void recall(HistoryReader archive, long before) {
        BooleanSupplier current = session.unchanged();
        Background.whenDone(
                Background.run(() -> archive.probes(new Span(0, before), MOST_RUNS)),
                earlier -> {
                    for (int i = earlier.size() - 1; i >= 0 && current.getAsBoolean() && runs.size() < MOST_RUNS; i--) {
                        runs.add(earlier.get(i));
                    }
                },
                session.notice::set);
    }
}

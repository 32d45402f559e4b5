package dev.kvetch.ui.state;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.query.HistoryReader;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** The probes of this connection, with those that its history holds. */
public final class ProbeLog {
    private static final int MOST_RUNS = 50;

    /** Newest first. */
    public final ObservableList<ProbeRun> runs = FXCollections.observableArrayList();

    private final Connection connection;

    ProbeLog(Connection connection, Notices notices, Background background) {
        this.connection = connection;
        connection.listen(new Connection.Listener() {
            @Override
            public void opened(HistoryReader history, Optional<OpenRecording> recording) {
                BooleanSupplier current = connection.unchanged();
                Span before =
                        new Span(0, recording.map(open -> open.span().to()).orElseGet(connection::now));
                background.run(
                        () -> history.probes(before, MOST_RUNS),
                        stored -> {
                            for (int i = stored.size() - 1;
                                    i >= 0 && current.getAsBoolean() && runs.size() < MOST_RUNS;
                                    i--) {
                                runs.add(stored.get(i));
                            }
                        },
                        notices::show);
            }

            @Override
            public void left() {
                runs.clear();
            }
        });
    }

    /** Its finding joins the evidence of any incident that it bears on. */
    public void add(ProbeRun timed) {
        ProbeRun run = connection
                .simulator()
                .map(simulator -> timed.at(simulator.now()))
                .orElse(timed);
        runs.setAll(
                Stream.concat(Stream.of(run), runs.stream()).limit(MOST_RUNS).toList());
        if (run.results().stream().noneMatch(ProbeResult::stopped)) {
            connection.send(new Command.AddProbe(run));
        }
    }
}

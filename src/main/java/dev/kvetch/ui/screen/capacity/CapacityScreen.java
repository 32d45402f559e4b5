package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.widget.Exports;
import dev.kvetch.ui.widget.Ui;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Runs a sweep, and shows, compares and exports the runs. */
public final class CapacityScreen implements Screen {
    private final Session session;
    private final Button start = Ui.named("sweep-start", Ui.button("Start…", this::prepare, "accent"));
    private final Button stop = Ui.named("sweep-stop", Ui.button("Stop (Esc)", this::stop));
    private final Label complaint =
            Ui.named("sweep-complaint", Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL));
    private final SweepForm form;
    private final SweepView view;
    private final ComboBox<Capacity> runs = new ComboBox<>();
    private final ComboBox<Optional<Capacity>> against = Ui.named("sweep-against", new ComboBox<>());
    private final MenuButton export = new MenuButton("Export");
    private final VBox results;
    private final Node empty = Ui.emptyState(
            "How much does it carry?",
            "A sweep raises the load step by step, draws the saturation curve, and finds the highest load inside the SLO and the limit behind it. Run it on a replica that has no other traffic.");
    private final HBox root = new HBox(Ui.GAP);
    private Optional<Path> folder = Optional.empty();
    private Optional<Jobs.Job<Capacity>> sweep = Optional.empty();
    private Optional<SweepProgress> progress = Optional.empty();

    public CapacityScreen(Session session) {
        this.session = session;
        Ui.growing(start).setMaxWidth(Double.MAX_VALUE);
        form = new SweepForm(session, new VBox(6, Ui.row(8, start, stop), complaint));
        view = new SweepView(root.heightProperty());
        runs.setConverter(Ui.naming(run -> SweepText.title(run.run(), session.times())));
        runs.setAccessibleText("Run");
        runs.setPromptText("This run");
        against.setConverter(Ui.naming(other -> other.map(
                        run -> "Against " + SweepText.title(run.run(), session.times()))
                .orElse("No comparison")));
        against.setAccessibleText("Compare with");
        Stream.of(runs.valueProperty(), against.valueProperty())
                .forEach(choice -> choice.addListener((unused, before, now) -> refresh()));
        SweepReport.ENDINGS.forEach(ending -> export.getItems()
                .add(Ui.item(
                        ending.equals("html") ? "HTML report…" : ending.toUpperCase(Locale.ROOT) + "…",
                        () -> export(ending))));
        results = new VBox(
                Ui.GAP, Ui.row(8, runs, against, Ui.spacer(), Ui.whole(export)), Ui.growing(Ui.scrolling(view)));
        StackPane right = Ui.growing(new StackPane(results, empty));
        right.setPrefWidth(0);
        right.setMinWidth(0);
        root.getChildren().addAll(Ui.formCard(form), right);
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                stop();
            }
        });
        session.onLeave(() -> {
            stop();
            folder = Optional.empty();
        });
        complain("");
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        form.show(snapshot);
        if (folder.isEmpty()) {
            folder = Optional.of(session.dataFolder().resolve("sweeps"));
            Background.whenDone(
                    session.jobs().savedSweeps(folder.get(), why -> Platform.runLater(() -> session.notice.set(why))),
                    this::list,
                    session.notice::set);
        }
        refresh();
    }

    private void prepare() {
        try {
            Set<String> engines = form.engines(session.shown().orElseThrow());
            Background.whenDone(
                    Background.run(form.plan()),
                    plan -> {
                        complain("");
                        session.confirm(
                                "Send load to " + plan.target().name() + "?",
                                plan.warning(),
                                "Send the load",
                                () -> run(plan, engines));
                    },
                    this::complain);
        } catch (ConfigException wrong) {
            complain(wrong.getMessage());
        }
    }

    private void run(SweepPlan plan, Set<String> engines) {
        Feed feed = session.monitor().orElse(null);
        if (feed == null) {
            return;
        }
        Optional<Path> into = folder;
        Jobs.Job<Capacity> started = session.jobs()
                .sweep(
                        plan,
                        feed,
                        Optional.of(engines),
                        latest -> Platform.runLater(() -> {
                            progress = Optional.of(latest).filter(still -> sweep.isPresent());
                            refresh();
                        }));
        sweep = Optional.of(started);
        complain("");
        session.mark(new Event(session.now(), plan.target().name(), Event.Kind.PROBE, "Sweep"));
        Consumer<String> ended = why -> {
            sweep = Optional.empty();
            progress = Optional.empty();
            complain(why);
            refresh();
        };
        Background.whenDone(
                started.result(),
                run -> {
                    if (!run.run().steps().isEmpty()) {
                        into.ifPresent(kept -> Background.whenDone(
                                session.jobs().save(run, kept),
                                saved -> {},
                                why -> session.notice.set(Text.capitalised(why) + ". Export the run to keep it.")));
                        if (into.equals(folder)) {
                            list(Stream.concat(Stream.of(run), runs.getItems().stream())
                                    .toList());
                        }
                    }
                    ended.accept("");
                },
                ended);
    }

    private void stop() {
        sweep.ifPresent(job -> job.stop().run());
    }

    private void list(List<Capacity> all) {
        runs.getItems().setAll(all);
        runs.getSelectionModel().selectFirst();
        against.getItems()
                .setAll(Stream.concat(
                                Stream.of(Optional.<Capacity>empty()),
                                all.stream().map(Optional::of))
                        .toList());
        against.getSelectionModel().selectFirst();
    }

    private Optional<Capacity> other() {
        return Optional.ofNullable(against.getValue())
                .flatMap(Function.identity())
                .filter(run -> progress.isPresent() || !run.equals(runs.getValue()));
    }

    private void refresh() {
        Optional<Capacity> run = progress.map(SweepProgress::capacity).or(() -> Optional.ofNullable(runs.getValue()));
        results.setVisible(run.isPresent());
        empty.setVisible(run.isEmpty());
        Stream.of(runs, export).forEach(control -> control.setDisable(progress.isPresent()));
        run.ifPresent(shown -> view.show(shown, progress, other(), session.theme.get(), session.times()));
    }

    private void export(String ending) {
        Capacity run = runs.getValue();
        Optional<Capacity> other = other();
        Exports.text(
                session,
                root,
                Exports.name("capacity", run.run().target(), run.run().started(), session.times()) + "." + ending,
                () -> SweepReport.of(run, other, ending, session.times()));
    }

    private void complain(String text) {
        complaint.setText(text.isEmpty() ? "" : Text.capitalised(text).replaceFirst("\\.?$", "."));
        Ui.present(complaint, !text.isEmpty());
        start.setDisable(sweep.isPresent());
        stop.setDisable(sweep.isEmpty());
        if (sweep.isPresent()) {
            stop.requestFocus();
        }
    }
}

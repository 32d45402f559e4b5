package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.TargetChoice;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Runs a sweep, and shows, compares and exports the runs. */
final class SweepPane {
    private final SweepViewModel model;
    private final DisplaySettings display;
    private final Button start = Ui.named("sweep-start", Ui.button("Start…", this::prepare, "accent"));
    private final Button stop = Ui.named("sweep-stop", Ui.button("Stop (Esc)", this::stop));
    private final Label complaint =
            Ui.named("sweep-complaint", Ui.tone(Ui.paragraph("", "toned", "small"), Health.CRITICAL));
    private final SweepForm form;
    private final SweepView view;
    private final ComboBox<Capacity> runs = new ComboBox<>();
    private final ComboBox<Optional<Capacity>> against = Ui.named("sweep-against", new ComboBox<>());
    private final MenuButton export = new MenuButton("Export");
    private final ToggleButton judge = Ui.named("sweep-judge", new ToggleButton("Judge again"));
    private final TermsForm newTerms = new TermsForm("judge", true);
    private final Label judgeNote = Ui.named("judge-note", Ui.paragraph("", "toned", "small"));
    private final VBox results;
    private final Guide empty = new Guide("sweep-guide");
    private final HBox root = new HBox(Ui.GAP);

    SweepPane(SweepViewModel model, TargetChoice.Source targets, DisplaySettings display) {
        this.model = model;
        this.display = display;
        Ui.growing(start).setMaxWidth(Double.MAX_VALUE);
        form = new SweepForm(targets);
        view = new SweepView(root.heightProperty());
        runs.setConverter(Ui.naming(run -> SweepText.title(run.run(), display.times())));
        runs.setAccessibleText("Run");

        against.setConverter(Ui.naming(other -> other.map(
                        run -> "Against " + SweepText.title(run.run(), display.times()))
                .orElse("No comparison")));
        against.setAccessibleText("Compare with");
        Stream.of(runs.valueProperty(), against.valueProperty())
                .forEach(choice -> choice.addListener((unused, before, now) -> refresh()));
        for (SweepViewModel.Export kind : SweepViewModel.Export.values()) {
            export.getItems().add(Ui.item(kind.label, () -> model.export(runs.getValue(), other(), kind)));
        }
        VBox judging = Ui.styled(
                new VBox(
                        9,
                        newTerms,
                        Ui.row(
                                10,
                                Ui.named("judge-apply", Ui.button("Judge it", this::judgeAgain, "accent")),
                                judgeNote)),
                "card");
        judge.selectedProperty().subscribe(open -> Ui.present(judging, open));
        judge.setMnemonicParsing(false);
        results = new VBox(
                Ui.GAP,
                Ui.row(8, runs, against, Ui.spacer(), Ui.keepWidth(judge), Ui.keepWidth(export)),
                Ui.growing(Ui.scrolling(new VBox(Ui.GAP, judging, view))));
        runs.valueProperty().subscribe(run -> Optional.ofNullable(run).ifPresent(this::offerToJudge));
        // The form is taller than a laptop's window, so its buttons stay below it.
        VBox side = new VBox(Ui.GAP, Ui.growing(Ui.formCard(form)), complaint, Ui.row(8, start, stop));
        side.setMinWidth(Ui.FORM_WIDTH);
        side.setPrefWidth(Ui.FORM_WIDTH);
        StackPane right = Ui.growing(new StackPane(results, empty));
        right.setPrefWidth(0);
        right.setMinWidth(0);
        root.getChildren().addAll(side, right);
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                stop();
            }
        });
        model.runs.subscribe(this::list);
        model.progress.subscribe(progress -> refresh());
        Stream.of(model.running, model.complaint).forEach(state -> state.subscribe(this::showState));
        showState();
    }

    Node node() {
        return root;
    }

    void show(Snapshot snapshot) {
        form.keepShort(model.isTraining());
        form.show(snapshot, model::usualTerms);
        model.loadSaved();
        refresh();
        if (empty.isVisible()) {
            SweepGuide.fill(empty, snapshot);
        }
    }

    private void prepare() {
        try {
            model.start(form.plan(model::seen), form.engines());
        } catch (ConfigException wrong) {
            model.complaint.set(wrong.getMessage());
        }
    }

    private void stop() {
        model.stop();
    }

    private void offerToJudge(Capacity run) {
        newTerms.show(run.run().terms());
        Ui.tone(judgeNote, Health.FINE)
                .setText("No load is sent, and the saved run stays as it is. Export the result to keep it.");
    }

    private void judgeAgain() {
        try {
            model.judgeAgain(runs.getValue(), newTerms.terms());
            offerToJudge(runs.getValue());
        } catch (ConfigException wrong) {
            Ui.tone(judgeNote, Health.CRITICAL).setText(Text.sentence(String.valueOf(wrong.getMessage())));
        }
    }

    /** A new run is shown at once. One that was only judged again keeps its place. */
    private void list(List<Capacity> all) {
        boolean same = all.size() == runs.getItems().size();
        int shown = same ? runs.getSelectionModel().getSelectedIndex() : 0;
        int other = same ? against.getSelectionModel().getSelectedIndex() : 0;
        runs.getItems().setAll(all);
        runs.setValue(all.isEmpty() ? null : all.get(Math.max(0, shown)));
        against.getItems()
                .setAll(Stream.concat(
                                Stream.of(Optional.<Capacity>empty()),
                                all.stream().map(Optional::of))
                        .toList());
        against.getSelectionModel().select(Math.max(0, other));
    }

    private Optional<Capacity> other() {
        return Optional.ofNullable(against.getValue())
                .flatMap(Function.identity())
                .filter(run -> model.progress.get().isPresent() || !run.equals(runs.getValue()));
    }

    private void refresh() {
        Optional<SweepProgress> progress = model.progress.get();
        Optional<Capacity> run = progress.map(SweepProgress::capacity).or(() -> Optional.ofNullable(runs.getValue()));
        results.setVisible(run.isPresent());
        empty.setVisible(run.isEmpty());
        Ui.present(runs, progress.isEmpty());
        Stream.of(judge, export).forEach(control -> control.setDisable(progress.isPresent()));
        judge.setSelected(judge.isSelected() && progress.isEmpty());
        run.ifPresent(shown -> view.show(shown, progress, other(), display.theme.get(), display.times()));
    }

    private void showState() {
        String text = model.complaint.get();
        complaint.setText(text.isEmpty() ? "" : Text.capitalised(text).replaceFirst("\\.?$", "."));
        Ui.present(complaint, !text.isEmpty());
        start.setDisable(model.running.get());
        stop.setDisable(!model.running.get());
        if (model.running.get()) {
            stop.requestFocus();
        }
    }
}

package dev.kvetch.ui.shell;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Standing;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.OpenRecording;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.collections.FXCollections;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Plays a recording: a scrubber with its incidents marked, speeds, and jumps from one incident to the next. */
final class ReplayBar extends HBox {
    private static final List<Integer> SPEEDS = List.of(1, 2, 5, 10, 60, 600);
    private static final int FRAME_MILLIS = 250;
    /** A jump lands this long after an incident's first verdict, where there is something to read. */
    private static final long SETTLED = 3000;

    private final ConsoleState console;
    private final Button play = Ui.named("replay-play", Ui.button("Play", this::toggle, "accent"));
    private final ComboBox<Integer> speed = Ui.keepWidth(new ComboBox<>(FXCollections.observableArrayList(SPEEDS)));
    private final Slider scrubber = Ui.named("replay-scrubber", new Slider());
    private final Pane marks = new Pane();
    private final Label position = Ui.keepWidth(Ui.label("", "muted", "small"));
    private final Timeline clock =
            new Timeline(new KeyFrame(javafx.util.Duration.millis(FRAME_MILLIS), event -> advance()));
    private final Button previous =
            Ui.iconButton(Feather.SKIP_BACK, "Previous incident, or the start", () -> jump(false));
    private final Button next =
            Ui.named("replay-next", Ui.iconButton(Feather.SKIP_FORWARD, "Next incident, or the end", () -> jump(true)));
    private Span span = new Span(0, 1);

    ReplayBar(ConsoleState console) {
        super(8);
        this.console = console;
        setAlignment(Pos.CENTER_LEFT);
        setMinHeight(USE_PREF_SIZE);
        play.setMinWidth(70);
        speed.setConverter(Ui.naming(times -> times + "×"));
        speed.setValue(1);
        speed.setAccessibleText("Speed");
        scrubber.setAccessibleText("Position");
        scrubber.valueProperty()
                .addListener((unused, before, now) ->
                        console.connection().recording().get().ifPresent(open -> seek(span.from() + now.longValue())));
        marks.setPrefHeight(4);
        marks.widthProperty().addListener((unused, before, now) -> mark());
        VBox track = Ui.growing(new VBox(1, scrubber, marks));
        VBox.setMargin(marks, new Insets(0, 8, 0, 8));
        track.setAlignment(Pos.CENTER);
        clock.setCycleCount(Animation.INDEFINITE);
        getChildren().addAll(play, previous, next, speed, track, position);
        console.connection().recording().subscribe(this::load);
        console.selection().time.end.addListener((unused, before, now) -> follow());
        console.display().utc.addListener((unused, before, now) -> follow());
        console.connection().onLeave(clock::stop);
        console.connection().blind.addListener((unused, before, now) -> mark());
    }

    void toggle() {
        if (clock.getStatus() == Animation.Status.RUNNING) {
            clock.stop();
        } else {
            seek(now() >= span.to() ? span.from() : now());
            clock.play();
        }
        follow();
    }

    private void load(Optional<OpenRecording> recording) {
        Ui.present(this, recording.isPresent());
        clock.stop();
        recording.ifPresent(open -> {
            span = open.span();
            scrubber.setMax((double) span.length().toMillis());
            scrubber.setBlockIncrement(Math.max(1000, scrubber.getMax() / 100));
            mark();
            // It opens on what the recording was made for.
            seek(incidents()
                    .filter(incident -> incident.severity() != Severity.INFO)
                    .mapToLong(incident -> incident.as(
                                    0, OptionalLong.of(incident.closed().orElse(span.to())))
                            .height())
                    .findFirst()
                    .orElse(span.to()));
            follow();
        });
    }

    private void advance() {
        seek(now() + (long) FRAME_MILLIS * speed.getValue());
        if (now() >= span.to()) {
            clock.stop();
            follow();
        }
    }

    private void jump(boolean forward) {
        LongStream stops = incidents()
                .mapToLong(incident -> Math.min(incident.closed().orElse(span.to()) - 1, incident.opened() + SETTLED));
        seek(
                forward
                        ? stops.filter(time -> time > now()).min().orElse(span.to())
                        : stops.filter(time -> time < now() - 1500).max().orElse(span.from()));
    }

    private void seek(long time) {
        console.selection().time.end.set(OptionalLong.of(Math.max(span.from() + 1, Math.min(span.to(), time))));
    }

    private long now() {
        return console.selection().time.end.get().orElse(span.to());
    }

    private void follow() {
        if (console.connection().recording().get().isPresent()) {
            scrubber.setValue((double) (now() - span.from()));
            play.setText(clock.getStatus() == Animation.Status.RUNNING ? "Pause" : "Play");
            position.setText(elapsed(now()) + " of " + elapsed(span.to()));
        }
    }

    private String elapsed(long time) {
        Duration since = Duration.ofMillis(time - span.from());
        return span.length().toHours() > 0
                ? String.format(
                        Locale.ROOT, "%d:%02d:%02d", since.toHours(), since.toMinutesPart(), since.toSecondsPart())
                : String.format(Locale.ROOT, "%d:%02d", since.toMinutes(), since.toSecondsPart());
    }

    private void mark() {
        double perMilli = marks.getWidth() / Math.max(1, span.length().toMillis());
        marks.getChildren()
                .setAll(incidents()
                        .flatMap(incident -> Standing.alarms(incident, span.to()).stream()
                                .map(alarm -> {
                                    Region band =
                                            Ui.tone(Ui.styled(new Region(), "band"), Health.of(incident.severity()));
                                    band.setManaged(false);
                                    band.resizeRelocate(
                                            (alarm.from() - span.from()) * perMilli,
                                            0,
                                            Math.max(3, alarm.length().toMillis() * perMilli),
                                            4);
                                    return band;
                                }))
                        .toList());
    }

    private Stream<Incident> incidents() {
        return console
                .connection()
                .recording()
                .get()
                .filter(recording -> !console.connection().blind.get())
                .stream()
                .flatMap(recording -> recording.incidents().stream());
    }
}

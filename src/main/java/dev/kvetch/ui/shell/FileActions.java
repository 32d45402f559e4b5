package dev.kvetch.ui.shell;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.screen.connect.QuestionSheet;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.ExportMenu;
import dev.kvetch.ui.widget.Ui;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import javafx.scene.Node;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextField;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;

/** Recording, opening a recording, notes, and all that can be exported. */
final class FileActions {
    private final ConsoleState console;
    private final Sheets sheets;
    private final Node window;

    FileActions(ConsoleState console, Sheets sheets, Node window) {
        this.console = console;
        this.sheets = sheets;
        this.window = window;
    }

    List<MenuItem> exportMenu() {
        List<MenuItem> items = new ArrayList<>(ExportMenu.items(
                "range",
                console.exports().hideNames,
                ending -> console.exports()
                        .span("kvetch", console.selection().time.span(), ending)));
        if (console.connection().recording().get().isPresent()) {
            items.add(
                    0,
                    Ui.item(
                            "The whole recording as an HTML report…",
                            () -> console.exports()
                                    .span(
                                            "report",
                                            console.connection()
                                                    .recording()
                                                    .get()
                                                    .orElseThrow()
                                                    .span(),
                                            "html")));
        }
        items.addAll(List.of(new SeparatorMenuItem(), Ui.item("The window as PNG…", this::savePng)));
        return items;
    }

    void toggleRecording() {
        if (console.connection().is(Connection.Mode.ATTACHED)) {
            console.notices().show("The scrapes stay with the service. Export the range as a recording instead.");
        } else if (console.recorder().file().isPresent()) {
            console.recorder().stop();
        } else {
            console.exports()
                    .choose(console.exports()
                                    .name(
                                            "recording",
                                            console.connection().site().get().name(),
                                            console.connection().now())
                            + ".jsonl.gz")
                    .ifPresent(console.recorder()::start);
        }
        console.selection().repaint();
    }

    void openRecording() {
        Ui.chooseFile(window, "Open a recording", "*.jsonl", "*.gz").ifPresent(this::play);
    }

    void play(Path file) {
        Runnable open = () -> console.opener().play(ReplaySource.of(file), UnaryOperator.identity());
        if (console.connection().is(Connection.Mode.LIVE)) {
            console.notices()
                    .confirm(
                            "Stop watching, and open " + file.getFileName() + "?",
                            "While a recording is open, this window scrapes nothing and raises no alert. To do both, run kvetch replay beside it.",
                            "Open it",
                            open);
        } else {
            open.run();
        }
    }

    void annotate(long time) {
        if (console.connection().is(Connection.Mode.REPLAY)) {
            console.notices().show("A recording is never changed, so it takes no note.");
            return;
        }
        sheets.open(new QuestionSheet(
                "A note at " + console.display().times().zonedClock(time),
                "Such as a deployment or a changed setting. It is marked on every chart, and goes into reports and exports.",
                new TextField(),
                "Add",
                text -> {
                    sheets.close();
                    console.connection()
                            .send(new Command.Mark(new Event(
                                    time,
                                    "",
                                    Event.Kind.NOTE,
                                    Text.line(text, 500),
                                    console.connection().user.get())));
                },
                sheets::close));
    }

    void handle(ChartEvent event) {
        if (event.action instanceof ChartEvent.Show show) {
            console.selection().time.show(show.span());
        } else if (event.action instanceof ChartEvent.Zoom zoom) {
            console.selection().time.zoom(zoom.factor(), zoom.around());
        } else if (event.action instanceof ChartEvent.Open open) {
            console.navigation().showChart(open.scope(), open.kpi());
        } else if (event.action instanceof ChartEvent.Annotate note) {
            annotate(note.time());
        } else if (event.action instanceof ChartEvent.SaveCsv save) {
            console.exports()
                    .text(
                            console.exports()
                                            .name(
                                                    "chart",
                                                    save.title(),
                                                    console.selection()
                                                            .time
                                                            .span()
                                                            .to()) + ".csv",
                            save::csv);
        }
    }

    private void savePng() {
        WritableImage shot = window.getScene().snapshot(null);
        int width = (int) shot.getWidth();
        int height = (int) shot.getHeight();
        int[] pixels = new int[width * height];
        shot.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        console.exports()
                .choose(console.exports()
                                .name(
                                        "kvetch",
                                        console.navigation().page.get().title(),
                                        console.selection().time.span().to())
                        + ".png")
                .ifPresent(file -> console.exports().write(file, () -> {
                    java.awt.image.BufferedImage image =
                            new java.awt.image.BufferedImage(width, height, java.awt.image.BufferedImage.TYPE_INT_RGB);
                    image.setRGB(0, 0, width, height, pixels, 0, width);
                    AtomicFile.write(file, out -> javax.imageio.ImageIO.write(image, "png", out));
                    return "";
                }));
    }
}

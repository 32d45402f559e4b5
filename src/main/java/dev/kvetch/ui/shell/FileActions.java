package dev.kvetch.ui.shell;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.ui.screen.connect.QuestionSheet;
import dev.kvetch.ui.state.Session;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.Exports;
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
    private final Session session;
    private final Sheets sheets;
    private final Node window;

    FileActions(Session session, Sheets sheets, Node window) {
        this.session = session;
        this.sheets = sheets;
        this.window = window;
    }

    List<MenuItem> exportMenu() {
        List<MenuItem> items = new ArrayList<>(Exports.menu(session, window, "range", () -> session.lookback.span()));
        if (session.tape.get().isPresent()) {
            items.add(
                    0,
                    Ui.item(
                            "The whole recording as an HTML report…",
                            () -> Exports.span(
                                    session,
                                    window,
                                    "report",
                                    session.tape.get().orElseThrow().span(),
                                    "html")));
        }
        items.addAll(List.of(new SeparatorMenuItem(), Ui.item("The window as PNG…", this::picture)));
        return items;
    }

    void toggleRecording() {
        if (session.recording().isPresent()) {
            session.stopRecording();
            return;
        }
        Exports.choose(
                        session,
                        window,
                        Exports.name("recording", session.site().get().name(), session.now(), session.times())
                                + ".jsonl.gz")
                .ifPresent(file -> {
                    try {
                        session.record(file);
                    } catch (ConfigException unwritable) {
                        session.notice.set(Text.capitalised(unwritable.getMessage()) + ".");
                    }
                });
    }

    void openRecording() {
        Ui.chooseFile(window, "Open a recording", "*.jsonl", "*.gz").ifPresent(this::play);
    }

    void play(Path file) {
        Runnable open = () -> session.opener.play(ReplaySource.of(file), UnaryOperator.identity());
        if (session.mode().get() == Session.Mode.LIVE) {
            session.confirm(
                    "Stop watching, and open " + file.getFileName() + "?",
                    "While a recording is open, this window scrapes nothing and raises no alert. To do both, run kvetch replay beside it.",
                    "Open it",
                    open);
        } else {
            open.run();
        }
    }

    void annotate(long time) {
        if (session.mode().get() == Session.Mode.REPLAY) {
            session.notice.set("A recording is never changed, so it takes no note.");
            return;
        }
        sheets.open(new QuestionSheet(
                "A note at " + session.times().zonedClock(time),
                "Such as a deployment or a changed setting. It is marked on every chart, and goes into reports and exports.",
                new TextField(),
                "Add",
                text -> {
                    sheets.close();
                    session.mark(new Event(time, "", Event.Kind.NOTE, Text.line(text, 500)));
                },
                sheets::close));
    }

    void handle(ChartEvent event) {
        if (event.wish instanceof ChartEvent.Show show) {
            session.lookback.show(show.span());
        } else if (event.wish instanceof ChartEvent.Zoom zoom) {
            session.lookback.zoom(zoom.factor(), zoom.around());
        } else if (event.wish instanceof ChartEvent.Annotate note) {
            annotate(note.time());
        } else if (event.wish instanceof ChartEvent.SaveCsv save) {
            Exports.text(
                    session,
                    window,
                    Exports.name("chart", save.title(), session.lookback.span().to(), session.times()) + ".csv",
                    save::csv);
        }
    }

    private void picture() {
        WritableImage shot = window.getScene().snapshot(null);
        int width = (int) shot.getWidth();
        int height = (int) shot.getHeight();
        int[] pixels = new int[width * height];
        shot.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        Exports.choose(
                        session,
                        window,
                        Exports.name(
                                        "kvetch",
                                        session.page.get().title(),
                                        session.lookback.span().to(),
                                        session.times())
                                + ".png")
                .ifPresent(file -> Exports.write(session, file, () -> {
                    java.awt.image.BufferedImage image =
                            new java.awt.image.BufferedImage(width, height, java.awt.image.BufferedImage.TYPE_INT_RGB);
                    image.setRGB(0, 0, width, height, pixels, 0, width);
                    AtomicFile.write(file, out -> javax.imageio.ImageIO.write(image, "png", out));
                    return file;
                }));
    }
}

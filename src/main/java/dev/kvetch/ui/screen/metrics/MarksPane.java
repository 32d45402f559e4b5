package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.VBox;

/** The marks on the charts: what each letter stands for, and a list of them, newest first. */
final class MarksPane extends VBox {
    private static final int MOST_LISTED = 200;

    private final Label legend = Ui.paragraph("", "small", "muted");
    private final VBox rows = new VBox(8);
    private List<Object> shown = List.of();

    MarksPane() {
        super(8);
        Ui.named("marks", Ui.styled(this, "card"));
        setMinWidth(280);
        setPrefWidth(280);
        getChildren().addAll(Ui.label("Marks in this range", "strong"), legend, Ui.growing(Ui.scrolling(rows)));
    }

    void show(List<Event> marks, Times times) {
        if (!shown.equals(List.of(marks, times))) {
            shown = List.of(marks, times);
            legend.setText(
                    marks.isEmpty()
                            ? "Nothing has changed in this range. Choose a longer one to look further back."
                            : legend(marks));
            rows.getChildren()
                    .setAll(marks.stream()
                            .limit(MOST_LISTED)
                            .map(mark -> row(mark, times))
                            .toList());
            if (marks.size() > MOST_LISTED) {
                rows.getChildren()
                        .add(Ui.paragraph("Zoom in to list the other " + (marks.size() - MOST_LISTED) + ".", "muted"));
            }
        }
    }

    /** Such as "R restart  ·  V rollout". */
    static String legend(List<Event> marks) {
        return marks.stream()
                .map(Event::kind)
                .distinct()
                .sorted()
                .map(kind -> kind.mark() + " " + kind.label())
                .collect(Collectors.joining("  ·  "));
    }

    private Node row(Event mark, Times times) {
        Hyperlink time = Ui.link(
                times.moment(mark.time()),
                () -> fireEvent(new ChartEvent(
                        new ChartEvent.Show(new Span(mark.time(), mark.time()).widened(150_000, 150_000)))));
        time.setTooltip(new Tooltip("Show the five minutes around it"));
        return new VBox(
                1,
                Ui.row(6, Ui.label(mark.kind().mark(), "key"), Ui.styled(time, "small")),
                Ui.paragraph(mark.placed(), "small"));
    }
}

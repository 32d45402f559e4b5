package dev.kvetch.ui.widget;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Short lines under headings, such as the evidence for a verdict. Its labels are kept and reused from update to update. */
public final class Notes extends VBox {
    /** {@code lead} stands in a column of its own, such as a time. */
    public record Line(String lead, String text, boolean muted, Optional<Kpi> kpi) {
        public static Line of(String text) {
            return new Line("", text, false, Optional.empty());
        }

        public static Line muted(String text) {
            return new Line("", text, true, Optional.empty());
        }
    }

    public record Section(String heading, List<Line> lines) {}

    private final BiConsumer<Node, Kpi> onSelect;
    private final List<Label> texts = new ArrayList<>();
    private List<Section> shape = List.of();

    public Notes(BiConsumer<Node, Kpi> onSelect) {
        super(10);
        this.onSelect = onSelect;
    }

    /** Why it is this cause, what to do, what was ruled out and what could not be checked. */
    public static List<Section> of(Incident incident, Times times) {
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PRESENT);
        List<Line> evidence = new ArrayList<>(timed(view.evidence(), times));
        view.caveat().ifPresent(caveat -> evidence.add(Line.muted(caveat)));
        return List.of(
                new Section(
                        "Why · " + view.confidence(),
                        evidence.isEmpty() && !incident.isRollout() ? List.of(Line.of(view.story())) : evidence),
                new Section("Probes", timed(view.probes(), times)),
                new Section("Do this", view.actions().stream().map(Line::of).toList()),
                muted("What this means", view.meanings().stream()),
                muted("Affects", view.affected().stream()),
                muted("Ruled out", view.ruledOut().stream().map(IncidentView.OtherCause::text)),
                muted("Not checked", view.notChecked().stream().map(IncidentView.OtherCause::text)));
    }

    private static List<Line> timed(List<IncidentView.Line> lines, Times times) {
        return lines.stream()
                .map(line -> new Line(times.clock(line.time()), line.text(), false, line.kpi()))
                .toList();
    }

    private static Section muted(String heading, Stream<String> texts) {
        return new Section(heading, texts.map(Line::muted).toList());
    }

    public void show(List<Section> all) {
        List<Section> sections =
                all.stream().filter(section -> !section.lines().isEmpty()).toList();
        List<Section> newShape = sections.stream()
                .map(section -> new Section(
                        section.heading(),
                        section.lines().stream()
                                .map(line -> new Line(line.lead(), "", line.muted(), line.kpi()))
                                .toList()))
                .toList();
        if (!newShape.equals(shape)) {
            shape = newShape;
            texts.clear();
            getChildren().setAll(newShape.stream().map(this::build).toList());
        }
        Iterator<Label> labels = texts.iterator();
        sections.forEach(
                section -> section.lines().forEach(line -> labels.next().setText(line.text())));
    }

    private Node build(Section section) {
        VBox box = new VBox(3, Ui.heading(section.heading()));
        for (Line line : section.lines()) {
            Label text = line.muted() ? Ui.paragraph("", "muted") : Ui.paragraph("");
            line.kpi().ifPresent(kpi -> Ui.clickable(text, () -> onSelect.accept(text, kpi)));
            texts.add(text);
            box.getChildren()
                    .add(
                            line.lead().isEmpty()
                                    ? text
                                    : new HBox(8, Ui.keepWidth(Ui.label(line.lead(), "muted")), text));
        }
        return box;
    }
}

package dev.kvetch.ui.widget;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.present.wording.IncidentText;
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
    public static List<Section> of(Incident incident) {
        Explanation why = incident.explanation();
        List<Line> evidence = new ArrayList<>(IncidentText.byOnset(why).stream()
                .map(link ->
                        new Line(IncidentText.clock(link.since()), link.describe(), false, Optional.of(link.kpi())))
                .toList());
        why.caveat().ifPresent(caveat -> evidence.add(Line.muted(caveat)));
        return List.of(
                new Section(
                        "Why · " + why.confidence().id() + " confidence",
                        evidence.isEmpty() && !incident.isRollout() ? List.of(Line.of(why.story())) : evidence),
                new Section(
                        "Probes",
                        incident.probes().stream()
                                .map(probe -> new Line(
                                        IncidentText.clock(probe.time()), probe.text(), false, Optional.empty()))
                                .toList()),
                new Section("Do this", why.actions().stream().map(Line::of).toList()),
                new Section(
                        "What this means",
                        Stream.concat(Stream.of(why.cause()), why.also().stream())
                                .filter(cause -> !incident.isRollout())
                                .map(cause -> Line.muted(cause.meaning()))
                                .toList()),
                new Section(
                        "Affects",
                        incident.sources().size() > 1
                                ? List.of(Line.muted(IncidentText.affected(incident)))
                                : List.of()),
                new Section(
                        "Ruled out",
                        why.ruledOut().stream()
                                .map(note -> Line.muted(note.text()))
                                .toList()),
                new Section(
                        "Not checked",
                        why.notChecked().stream()
                                .map(note -> Line.muted(note.text()))
                                .toList()));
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
                    .add(line.lead().isEmpty() ? text : new HBox(8, Ui.whole(Ui.label(line.lead(), "muted")), text));
        }
        return box;
    }
}

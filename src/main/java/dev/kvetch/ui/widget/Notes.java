package dev.kvetch.ui.widget;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Formula;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Short lines under headings, such as the evidence for a verdict. Its labels are kept and reused from update to update. */
public final class Notes extends VBox {
    private static final String TIMELINE = "What changed";
    private static final String RESPONSES = "Acknowledgements and notes";
    private static final String PROBES = "Probes";

    public static final Line NO_CHANGE = Line.muted("No restart, rollout or changed setting is on record.");

    /** The headings of those sections of an incident that only list what happened when. */
    public static final Set<String> DATED = Set.of(TIMELINE, RESPONSES, PROBES);

    /** {@code lead} stands in a column of its own, such as a time. */
    public record Line(String lead, String text, boolean muted, Optional<Kpi> kpi) {
        public static Line of(String text) {
            return new Line("", text, false, Optional.empty());
        }

        public static Line muted(String text) {
            return new Line("", text, true, Optional.empty());
        }
    }

    /** @param background whether it changes so little that it goes below all the others, and leaves them the room in view */
    public record Section(String heading, List<Line> lines, boolean background) {
        public Section(String heading, List<Line> lines) {
            this(heading, lines, false);
        }
    }

    private final BiConsumer<Node, Kpi> onSelect;
    private final List<Label> texts = new ArrayList<>();
    private List<Section> shape = List.of();

    public Notes(BiConsumer<Node, Kpi> onSelect) {
        super(10);
        this.onSelect = onSelect;
    }

    /** What to do, what has changed, why it is this cause, whom it hurts, what was ruled out and what could not be checked. */
    public static List<Section> of(Incident incident, Snapshot snapshot, Times times) {
        boolean over = !incident.open() || Standing.of(incident) == Standing.RECOVERING;
        Optional<ReplicaStatus> root =
                incident.hasChainOfPeer() ? snapshot.replica(incident.chainSource()) : snapshot.rootOf(incident);
        boolean overtaken = root.filter(replica -> incident.explanation().chain().stream()
                        .anyMatch(link -> otherLevel(incident, link.kpi(), replica.readings())
                                .isPresent()))
                .isPresent();
        IncidentView view = IncidentView.of(
                incident, over || overtaken ? IncidentWording.Tense.PAST : IncidentWording.Tense.PRESENT);
        List<Line> evidence = new ArrayList<>();
        for (Line line : timed(view.evidence(), times)) {
            String present = root.filter(unused -> !over)
                    .flatMap(replica -> line.kpi().flatMap(kpi -> otherLevel(incident, kpi, replica.readings())))
                    .map(level -> "; at " + times.clock(snapshot.time()) + " it is " + level)
                    .orElse("");
            evidence.add(new Line(line.lead(), line.text() + present, false, line.kpi()));
        }
        boolean ofRank = incident.details().root().kind() == Root.Kind.RANK;
        if (!evidence.isEmpty()
                && !incident.hasChainOfPeer()
                && (ofRank || snapshot.replicas().size() > 1)) {
            evidence.add(Line.muted("These are the figures of "
                    + (ofRank
                            ? incident.details().root().name()
                            : incident.sources().get(0)) + " alone."));
        }
        IncidentWording.recurrence(incident).map(Line::of).ifPresent(evidence::add);
        view.caveat().ifPresent(caveat -> evidence.add(Line.muted(caveat)));
        return List.of(
                advice(incident, view.actions()),
                new Section(
                        "Harm done",
                        IncidentWording.harm(incident).stream().map(Line::of).toList()),
                new Section(TIMELINE, view.timeline().isEmpty() ? List.of(NO_CHANGE) : timed(view.timeline(), times)),
                new Section("Why · " + view.confidence(), evidence),
                new Section(RESPONSES, timed(view.responses(), times)),
                new Section(PROBES, timed(view.probes(), times)),
                new Section(
                        "Effects",
                        view.effects().stream()
                                .map(effect -> Line.of(effect + "."))
                                .toList()),
                muted("At its root", view.affected().map(any -> IncidentWording.ranges(incident.sources())).stream()),
                muted("What this means", view.meanings().stream()),
                muted("Ruled out", view.ruledOut().stream().map(IncidentView.OtherCause::text)),
                muted("Not checked", view.notChecked().stream().map(IncidentView.OtherCause::text)));
    }

    /** What was to be done in the trouble is not asked for once that is over. It may well have been done. */
    private static Section advice(Incident incident, List<String> actions) {
        if (!incident.open()) {
            return muted("The advice at the time", actions.stream());
        }
        if (Standing.of(incident) != Standing.RECOVERING) {
            return new Section("Do this", actions.stream().map(Line::of).toList());
        }
        return new Section(
                "Do this",
                Stream.concat(
                                Stream.of(Line.of("Its symptoms have stopped. Watch that they stay away.")),
                                actions.stream()
                                        .limit(1)
                                        .map(first -> Line.muted("The advice while it lasted: " + first)))
                        .toList());
    }

    /** The level that the tables show, when the link was written at an earlier scrape and gives another. */
    private static Optional<String> otherLevel(Incident incident, Kpi kpi, Readings now) {
        if (kpi.usualFormula().shape() != Formula.Shape.LEVEL || now.get(kpi) instanceof Reading.Missing) {
            return Optional.empty();
        }
        String level = kpi.unit().format(now.get(kpi).figure());
        return incident.explanation().chain().stream()
                .filter(link -> link.kpi() == kpi
                        && !kpi.unit().format(link.now().value()).equals(level))
                .findFirst()
                .map(link -> level);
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
        List<Section> sections = all.stream()
                .filter(section -> !section.lines().isEmpty())
                .sorted(Comparator.comparing(Section::background))
                .toList();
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

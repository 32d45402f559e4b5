package dev.kvetch.present.document;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;

/** An incident as plain text, for a terminal or a ticket. */
public final class IncidentPlainText {
    private IncidentPlainText() {}

    /** @param whole whether to list what was ruled out and what could not be checked */
    public static String of(Incident incident, boolean whole, Times times) {
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PRESENT);

        String when = incident.open()
                ? "Since " + times.date(incident.opened())
                : "From "
                        + times.span(
                                new Span(incident.opened(), incident.closed().getAsLong()));
        List<String> lines = new ArrayList<>();
        lines.add(incident.severity() + course(incident) + "  " + view.headline());
        lines.add("  " + when + ". Cause: " + incident.cause().id() + ", " + view.confidence() + ". Id: "
                + incident.key() + ".");
        view.affected().ifPresent(names -> lines.add("  Affects " + names + "."));
        lines.add("  " + view.story());
        view.evidence().forEach(line -> lines.add("    " + times.clock(line.time()) + "  " + line.text()));
        view.caveat().ifPresent(caveat -> lines.add("    " + caveat));
        view.effects().forEach(effect -> lines.add("  Effect: " + effect + "."));
        view.timeline()
                .forEach(line ->
                        lines.add("  At " + times.clock(line.time()) + ": " + Text.withoutFullStop(line.text()) + "."));
        view.responses()
                .forEach(line ->
                        lines.add("  At " + times.clock(line.time()) + ": " + Text.withoutFullStop(line.text()) + "."));
        view.probes().forEach(line -> lines.add("  Probed at " + times.clock(line.time()) + ": " + line.text()));
        boolean over = !incident.open() || Standing.of(incident) == Standing.RECOVERING;
        view.actions().forEach(action -> lines.add((over ? "  Advice at the time: " : "  Do: ") + action));
        if (whole) {
            view.ruledOut().forEach(other -> lines.add("  Ruled out: " + other.text()));
            view.notChecked().forEach(other -> lines.add("  Not checked: " + other.text()));
        }
        return String.join("\n", lines);
    }

    private static String course(Incident incident) {
        if (incident.state() == Incident.State.RECOVERING) {
            return " (recovering)";
        }
        return incident.open() && incident.currentSeverity() != incident.severity()
                ? " (now " + incident.currentSeverity().id() + ")"
                : "";
    }
}

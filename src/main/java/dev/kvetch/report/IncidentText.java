package dev.kvetch.report;

import dev.kvetch.model.Explanation;
import dev.kvetch.model.Incident;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** An incident as plain text, for a terminal or a ticket. */
public final class IncidentText {
    private IncidentText() {}

    public static String clock(long time) {
        return DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT)
                .withZone(ZoneId.systemDefault())
                .format(Instant.ofEpochMilli(time));
    }

    public static String date(long time) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss zzz", Locale.ENGLISH)
                .withZone(ZoneId.systemDefault())
                .format(Instant.ofEpochMilli(time));
    }

    /** The chain in order of onset; links that began together keep their causal order. */
    public static List<Explanation.Link> byOnset(Explanation explanation) {
        return explanation.chain().stream()
                .sorted(Comparator.comparingLong(Explanation.Link::since))
                .toList();
    }

    /** @param whole whether to list what was ruled out and what could not be checked */
    public static String of(Incident incident, boolean whole) {
        Explanation why = incident.explanation();
        List<String> lines = new ArrayList<>();
        lines.add((incident.open() ? incident.currentSeverity() : incident.severity()) + "  " + incident.summary());
        lines.add("  "
                + (incident.open()
                        ? "Since " + date(incident.opened())
                        : "From " + date(incident.opened()) + " to "
                                + clock(incident.closed().getAsLong()))
                + ". Cause: " + incident.cause().id() + ", " + why.confidence().id() + " confidence.");
        if (incident.sources().size() > 1) {
            lines.add("  Affects " + String.join(", ", incident.sources()) + ".");
        }
        lines.add("  " + why.story());
        byOnset(why).forEach(link -> lines.add("    " + clock(link.since()) + "  " + link.describe()));
        why.caveat().ifPresent(caveat -> lines.add("    " + caveat));
        incident.probes().forEach(probe -> lines.add("  Probed at " + clock(probe.time()) + ": " + probe.text()));
        why.actions().forEach(action -> lines.add("  Do: " + action));
        if (whole) {
            why.ruledOut().forEach(note -> lines.add("  Ruled out: " + note.text()));
            why.notChecked().forEach(note -> lines.add("  Not checked: " + note.text()));
        }
        return String.join("\n", lines);
    }
}

package dev.kvetch.present.wording;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** An incident as plain text, for a terminal or a ticket. */
public final class IncidentText {
    private static final int MOST_NAMED = 40;
    private static final TimeZone LOCAL = TimeZone.getDefault();

    private IncidentText() {}

    /** Its sources, or the first of a great many. */
    public static String affected(Incident incident) {
        int more = incident.sources().size() - MOST_NAMED;
        return incident.sources().stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    /** For every time that this process shows or reads from now on. */
    public static void useUtc(boolean utc) {
        TimeZone.setDefault(utc ? TimeZone.getTimeZone("UTC") : LOCAL);
    }

    public static String zone(long time) {
        return format("zzz", time);
    }

    public static String zonedClock(long time) {
        return clock(time) + " " + zone(time);
    }

    /** With its date, unless that is today's. */
    public static String moment(long time) {
        return (format("yyyy D", time).equals(format("yyyy D", System.currentTimeMillis()))
                        ? ""
                        : format("d MMM ", time))
                + clock(time);
    }

    public static String span(Span span) {
        return format("yyyy-MM-dd HH:mm:ss", span.from())
                + (zone(span.from()).equals(zone(span.to())) ? "" : " " + zone(span.from())) + " to "
                + (format("yyyy D", span.from()).equals(format("yyyy D", span.to()))
                        ? zonedClock(span.to())
                        : date(span.to()));
    }

    public static String iso(long time) {
        return format("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", time);
    }

    /** The times in the span that are round multiples of the step, by the clock on the wall. */
    public static LongStream ticks(Span span, long step) {
        long offset = TimeZone.getDefault().getOffset(span.to());
        return LongStream.iterate(
                Math.floorDiv(span.from() + offset, step) * step + step - offset,
                tick -> tick <= span.to(),
                tick -> tick + step);
    }

    public static String tick(long time, long step) {
        return step < 60_000
                ? clock(time)
                : format(step >= 86_400_000 || clock(time).equals("00:00:00") ? "d MMM" : "HH:mm", time);
    }

    private static String format(String pattern, long time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                .withZone(ZoneId.systemDefault())
                .format(Instant.ofEpochMilli(time));
    }

    public static String clock(long time) {
        return format("HH:mm:ss", time);
    }

    public static String date(long time) {
        return format("yyyy-MM-dd HH:mm:ss zzz", time);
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
        lines.add(incident.severity()
                + (incident.open() && incident.currentSeverity() != incident.severity()
                        ? " (now " + incident.currentSeverity().id() + ")"
                        : "")
                + "  " + incident.summary());
        lines.add("  "
                + (incident.open()
                        ? "Since " + date(incident.opened())
                        : "From "
                                + span(new Span(
                                        incident.opened(), incident.closed().getAsLong())))
                + ". Cause: " + incident.cause().id() + ", " + why.confidence().id() + " confidence.");
        if (incident.sources().size() > 1) {
            lines.add("  Affects " + affected(incident) + ".");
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

package dev.kvetch.present.wording;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The sentences about an incident. */
public final class IncidentWording {
    private static final int MOST_NAMED = 40;

    private IncidentWording() {}

    public static Wording.Sentences sentences(Explanation why) {
        return new Wording.Sentences(
                symptom(why),
                story(why),
                reasons(why.ruledOut()),
                reasons(why.notChecked()),
                why.actions().stream().map(FactWording::of).toList(),
                Optional.of(why.caveats())
                        .filter(caveats -> !caveats.isEmpty())
                        .map(caveats -> FactWording.of(why.cause(), FactWording.Role.CAVEAT, caveats)));
    }

    public static String symptom(Explanation why) {
        return FactWording.of(why.cause(), FactWording.Role.SYMPTOM, why.symptom());
    }

    public static String story(Explanation why) {
        return FactWording.of(why.cause(), FactWording.Role.STORY, why.story());
    }

    private static List<String> reasons(List<Explanation.Note> notes) {
        return notes.stream()
                .map(note -> FactWording.of(note.cause(), FactWording.Role.REASON, List.of(note.reason())))
                .toList();
    }

    /** The cause, the place and what users feel, with no full stop. */
    public static String headline(Incident incident) {
        return causeAndPlace(incident) + ": " + symptom(incident.explanation());
    }

    private static String causeAndPlace(Incident incident) {
        Cause cause = incident.cause();
        if (incident.isRollout()) {
            return Text.capitalised(incident.source());
        }
        String place = place(incident);
        String also = incident.explanation()
                .also()
                .map(second -> " and " + second.label().substring(0, 1).toLowerCase(Locale.ROOT)
                        + second.label().substring(1))
                .orElse("");
        return switch (cause) {
            case UNREACHABLE -> "Cannot scrape " + place;
            case GATEWAY -> cause.label() + (place.equals(cause.id()) ? "" : " at " + place);
            case RESTART -> cause.label() + also + " of " + place;
            default -> cause.label() + also + " on " + place;
        };
    }

    private static String place(Incident incident) {
        if (incident.sources().size() == 1) {
            return incident.source();
        }
        return incident.sources().size() + (incident.cause() == Cause.UNREACHABLE ? " targets" : " replicas");
    }

    /** Its sources, or the first of a great many. */
    public static String affected(Incident incident) {
        int more = incident.sources().size() - MOST_NAMED;
        return incident.sources().stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    /** Whether the reader is watching the incident or reading about it afterwards. */
    public enum Tense {
        PRESENT(" is at ", "; now "),
        PAST(" stood at ", "; later ");

        private final String level;
        private final String since;

        Tense(String level, String since) {
            this.level = level;
            this.since = since;
        }
    }

    public static String link(Explanation.Link link, Tense tense) {
        Unit unit = link.kpi().unit();
        String label = link.kpi().shortLabel()
                + (link.stat() == Stat.MEAN ? "" : " " + link.stat().label());
        String after = link.easing()
                ? unit.format(link.worst()) + tense.since + unit.format(link.now())
                : unit.format(link.now());
        if (Double.isNaN(link.before())) {
            return label + (link.easing() ? " reached " : tense.level) + after;
        }
        return label + (link.worst() >= link.before() ? " rose from " : " fell from ") + unit.format(link.before())
                + " to " + after;
    }
}

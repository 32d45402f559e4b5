package dev.kvetch.present.view;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An incident in words, for the terminal, the report and the window. Each of them formats the times in its own zone.
 *
 * @param evidence the KPIs that moved, in order of onset
 * @param meanings what its causes mean in general
 * @param affected its sources, when it has several
 */
public record IncidentView(
        String headline,
        String story,
        String confidence,
        List<Line> evidence,
        Optional<String> caveat,
        List<Line> probes,
        List<String> actions,
        List<String> meanings,
        Optional<String> affected,
        List<OtherCause> ruledOut,
        List<OtherCause> notChecked) {
    /** @param kpi the chart that supports it */
    public record Line(long time, String text, Optional<Kpi> kpi) {}

    public record OtherCause(Cause cause, String reason) {
        public String text() {
            return cause.label() + ": " + reason + ".";
        }
    }

    public static IncidentView of(Incident incident, IncidentWording.Tense tense) {
        Explanation why = incident.explanation();
        Wording.Sentences words = IncidentWording.sentences(why);
        return new IncidentView(
                IncidentWording.headline(incident),
                words.story(),
                why.confidence().id() + " confidence",
                why.byOnset().stream()
                        .map(link -> new Line(link.since(), IncidentWording.link(link, tense), Optional.of(link.kpi())))
                        .toList(),
                words.caveat(),
                incident.probes().stream()
                        .map(probe -> new Line(probe.time(), probe.text(), Optional.empty()))
                        .toList(),
                words.actions(),
                Stream.concat(Stream.of(why.cause()), why.also().stream())
                        .filter(cause -> !incident.isRollout())
                        .map(Cause::meaning)
                        .toList(),
                incident.sources().size() > 1 ? Optional.of(IncidentWording.affected(incident)) : Optional.empty(),
                others(why.ruledOut(), words.ruledOut()),
                others(why.notChecked(), words.notChecked()));
    }

    private static List<OtherCause> others(List<Explanation.Note> notes, List<String> reasons) {
        return IntStream.range(0, notes.size())
                .mapToObj(i -> new OtherCause(notes.get(i).cause(), reasons.get(i)))
                .toList();
    }
}

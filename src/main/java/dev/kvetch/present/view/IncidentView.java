package dev.kvetch.present.view;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.observation.Event;
import dev.kvetch.present.wording.IncidentWording;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An incident in words, for the terminal, the report and the window. Each of them formats the times in its own zone.
 *
 * @param evidence the KPIs that moved, in order of onset
 * @param meanings what its causes mean in general
 * @param affected its sources, when it has several
 * @param timeline its chapters and the changes around it, in order of time
 * @param effects the other replicas that suffer from it, a line for each cause
 * @param responses who took it, silenced it or wrote a note on it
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
        List<OtherCause> notChecked,
        List<Line> timeline,
        List<String> effects,
        List<Line> responses) {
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
                Stream.concat(Stream.of(words.story()), IncidentWording.toll(incident).stream())
                        .collect(Collectors.joining(" ")),
                why.confidence().id() + " confidence",
                why.byOnset().stream()
                        .map(link -> new Line(
                                link.since(), IncidentWording.link(incident, link, tense), Optional.of(link.kpi())))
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
                incident.sources().size() > 1
                        ? Optional.of(IncidentWording.names(incident.sources()))
                        : Optional.empty(),
                others(why.ruledOut(), words.ruledOut()),
                others(why.notChecked(), words.notChecked()),
                timeline(incident.details()),
                effects(incident.details()),
                incident.details().responses().stream()
                        .map(response -> new Line(response.at(), response.describe(), Optional.empty()))
                        .toList());
    }

    private static List<Line> timeline(Details details) {
        Stream<Line> chapters = details.chapters().stream()
                .map(chapter -> new Line(chapter.at(), IncidentWording.chapter(chapter), Optional.empty()));
        // A restart that is a chapter is among the changes too.
        Stream<Line> changes = details.changes().stream()
                .filter(change -> change.kind() != Event.Kind.RESTART
                        || !details.chapters()
                                .contains(new Details.Chapter(change.time(), change.source(), Cause.RESTART)))
                .map(change -> new Line(change.time(), change.placed(), Optional.empty()));
        return Stream.concat(chapters, changes)
                .sorted(Comparator.comparingLong(Line::time))
                .toList();
    }

    private static List<String> effects(Details details) {
        return details.effects().stream()
                .collect(Collectors.groupingBy(
                        Details.Effect::cause,
                        TreeMap::new,
                        Collectors.mapping(Details.Effect::source, Collectors.toList())))
                .entrySet()
                .stream()
                .map(same -> same.getKey().label() + " on " + IncidentWording.names(same.getValue()))
                .toList();
    }

    private static List<OtherCause> others(List<Explanation.Note> notes, List<String> reasons) {
        return IntStream.range(0, notes.size())
                .mapToObj(i -> new OtherCause(notes.get(i).cause(), reasons.get(i)))
                .toList();
    }
}

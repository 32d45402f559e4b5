package dev.kvetch.training.lesson;

import dev.kvetch.config.file.Spelling;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What stands in braces in a lesson's text: a figure such as <code>{ttft p95}</code>, or a sentence of Kvetch's own. */
public sealed interface Quote {
    Pattern IN_TEXT = Pattern.compile("\\{([^} ]*) ?([^}]*)}");

    String in(Snapshot snapshot);

    /** @throws ConfigException for one that is unknown */
    static Quote of(MatchResult match) {
        return Stream.of(Sentence.values())
                .filter(sentence -> sentence.name().equalsIgnoreCase(match.group(1)))
                .<Quote>map(sentence -> sentence)
                .findFirst()
                .orElseGet(() -> new Figure(
                        Spelling.choose(match.group(1), "KPI", List.of(Kpi.values()), Kpi::id),
                        match.group(2).isBlank()
                                ? Stat.MEAN
                                : Spelling.choose(
                                        match.group(2),
                                        "figure",
                                        List.of(Stat.values()),
                                        stat -> stat.name().toLowerCase(Locale.ROOT))));
    }

    record Figure(Kpi kpi, Stat stat) implements Quote {
        @Override
        public String in(Snapshot snapshot) {
            return snapshot.focus().orElseThrow().now().format(kpi, stat);
        }
    }

    enum Sentence implements Quote {
        VERDICT,
        ADVICE,
        /** The setting that changed before the worst incident. */
        CHANGE,
        /** In requests. */
        HARM,
        /** What the GPUs cost in an hour, and how much of it buys requests that miss the SLO. */
        WASTE,
        HEADROOM;

        @Override
        public String in(Snapshot snapshot) {
            Optional<Incident> worst = snapshot.openIncidents().stream()
                    .filter(open -> Standing.of(open).isTrouble())
                    .findFirst();
            return switch (this) {
                case VERDICT -> worst.map(IncidentWording::headline).orElse("No incident is hurting users") + ".";
                case ADVICE ->
                    worst.flatMap(open -> IncidentWording.sentences(open.explanation()).actions().stream()
                                    .findFirst())
                            .orElse("There is nothing to do.");
                case CHANGE ->
                    worst.stream()
                            .flatMap(open -> open.details().changes().stream())
                            .filter(change -> change.kind() == Event.Kind.SETTING)
                            .findFirst()
                            .map(change -> Text.withoutFullStop(change.placed()) + ".")
                            .orElse("No changed setting is on record.");
                case HARM ->
                    worst.map(open -> IncidentWording.toll(open))
                            .filter(toll -> !toll.isEmpty())
                            .map(toll -> toll.get(toll.size() - 1))
                            .orElse("No harm has been counted.");
                case WASTE -> waste(snapshot.focus().orElseThrow().now());
                case HEADROOM ->
                    snapshot.pools().stream()
                            .findFirst()
                            .map(HeadroomWording::sentence)
                            .orElse("The headroom is not known yet.");
            };
        }

        private static String waste(Readings now) {
            double each = now.get(Kpi.COST_PER_REQUEST).figure();
            double hourly = 3600 * each * now.get(Kpi.REQUEST_RATE).figure();
            boolean noneGood = now.get(Kpi.COST_PER_GOOD_REQUEST) instanceof Reading.Missing why
                    && why.reason() == Reading.Reason.NO_REQUESTS;
            double wasted = noneGood
                    ? hourly
                    : hourly
                            * Math.max(
                                    0,
                                    1
                                            - each
                                                    / now.get(Kpi.COST_PER_GOOD_REQUEST)
                                                            .figure());
            return Double.isNaN(wasted)
                    ? "The cost is not known."
                    : "Of the " + Unit.MONEY.format(hourly) + " that the GPUs cost in an hour, about "
                            + Unit.MONEY.format(wasted) + " buys requests that miss the SLO.";
        }
    }
}

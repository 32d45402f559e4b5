package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;
import static dev.kvetch.storage.format.FormatJson.eachKnown;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Stat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * An incident, or one state of it. A verdict with an unknown cause is read as unexplained, and keeps its wording. A link
 * or a note about an unknown KPI or cause is passed over.
 *
 * @param rollout missing from the oldest rows; the sources say the same
 * @param doubt why it is known only from before a restart, or that it is a forecast. Its wording is left out of the explanation, and made anew.
 */
public record IncidentV1(
        @JsonProperty("id") int id,
        @JsonProperty("sources") List<String> sources,
        @JsonProperty("opened") long opened,
        @JsonProperty("closed") OptionalLong closed,
        @JsonProperty("verdicts") List<VerdictV1> verdicts,
        @JsonProperty("explanation") ExplanationV1 explanation,
        @JsonProperty("probes") List<ProbeV1.FindingV1> probes,
        @JsonProperty("rollout") Optional<Boolean> rollout,

        @JsonProperty("details") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<DetailsV2> details,

        @JsonProperty("doubt") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<String> doubt)
        implements StoredRecord {
    /** Version 1 names the discovery source of a rollout only in the incident's source, after these words. */
    private static final String ROLLOUT = "rollout on ";

    private static final Map<Condition, String> DOUBTS = Map.of(
            Condition.WATCHING_STOPPED,
            "watching_stopped",
            Condition.NOT_SEEN_SINCE_RESTART,
            "not_seen_since",
            Condition.ONLY_A_FORECAST,
            "forecast");
    private static final String CHECKING = "checking";

    record VerdictV1(
            @JsonProperty("at") long at,
            @JsonProperty("cause") String cause,
            @JsonProperty("severity") String severity) {
        static VerdictV1 from(Incident.Verdict verdict, IdMapper ids) {
            return new VerdictV1(
                    verdict.at(), ids.id(IdTable.CAUSE, verdict.cause()), ids.id(IdTable.SEVERITY, verdict.severity()));
        }

        Incident.Verdict toModel(IdMapper ids) {
            return new Incident.Verdict(
                    at, ids.find(IdTable.CAUSE, cause).orElse(Cause.UNEXPLAINED), ids.get(IdTable.SEVERITY, severity));
        }
    }

    record ExplanationV1(
            @JsonProperty("cause") String cause,
            @JsonProperty("confidence") String confidence,
            @JsonProperty("harm") String harm,
            @JsonProperty("story") String story,
            @JsonProperty("chain") List<LinkV1> chain,
            @JsonProperty("ruled_out") List<NoteV1> ruledOut,
            @JsonProperty("not_checked") List<NoteV1> notChecked,
            @JsonProperty("actions") List<String> actions,
            @JsonProperty("also") Optional<String> also,
            @JsonProperty("caveat") Optional<String> caveat) {
        static ExplanationV1 from(Explanation why, Wording.Sentences words, IdMapper ids) {
            return new ExplanationV1(
                    ids.id(IdTable.CAUSE, why.cause()),
                    ids.id(IdTable.CONFIDENCE, why.confidence()),
                    words.symptom(),
                    words.story(),
                    each(why.chain(), link -> LinkV1.from(link, ids)),
                    NoteV1.from(why.ruledOut(), words.ruledOut(), ids),
                    NoteV1.from(why.notChecked(), words.notChecked(), ids),
                    words.actions(),
                    why.also().map(second -> ids.id(IdTable.CAUSE, second)),
                    words.caveat());
        }

        Explanation toModel(IdMapper ids) {
            return new Explanation(
                    ids.find(IdTable.CAUSE, cause).orElse(Cause.UNEXPLAINED),
                    ids.get(IdTable.CONFIDENCE, confidence),
                    List.of(new Fact.Text(harm)),
                    List.of(new Fact.Text(story)),
                    eachKnown(chain, link -> link.toModel(ids)),
                    eachKnown(ruledOut, note -> note.toModel(ids)),
                    eachKnown(notChecked, note -> note.toModel(ids)),
                    each(actions, Fact.Text::new),
                    also.flatMap(second -> ids.find(IdTable.CAUSE, second)),
                    caveat.stream().<Fact>map(Fact.Text::new).toList());
        }
    }

    record LinkV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("stat") String stat,
            @JsonProperty("before") double before,
            @JsonProperty("now") double now,
            @JsonProperty("worst") double worst,
            @JsonProperty("since") long since,

            @JsonProperty("figures") @JsonInclude(JsonInclude.Include.NON_ABSENT)
            Optional<FiguresV2> figures) {
        static LinkV1 from(Explanation.Link link, IdMapper ids) {
            return new LinkV1(
                    ids.id(IdTable.KPI, link.kpi()),
                    ids.id(IdTable.STAT, link.stat()),
                    link.before().value(),
                    link.now().value(),
                    link.worst().value(),
                    link.since(),
                    Optional.of(FiguresV2.from(link, ids)).filter(placed -> !placed.equals(FiguresV2.NONE)));
        }

        Optional<Explanation.Link> toModel(IdMapper ids) {
            Optional<Stat> figure = ids.find(IdTable.STAT, stat);
            FiguresV2 placed = figures.orElse(FiguresV2.NONE);
            return ids.find(IdTable.KPI, kpi)
                    .flatMap(known -> figure.map(of -> new Explanation.Link(
                            known,
                            of,
                            placed.before().with(before, ids),
                            placed.now().with(now, ids),
                            placed.worst().with(worst, ids),
                            since,
                            placed.estimated())));
        }
    }

    record NoteV1(
            @JsonProperty("cause") String cause,
            @JsonProperty("reason") String reason) {
        static List<NoteV1> from(List<Explanation.Note> notes, List<String> reasons, IdMapper ids) {
            return IntStream.range(0, notes.size())
                    .mapToObj(i -> new NoteV1(ids.id(IdTable.CAUSE, notes.get(i).cause()), reasons.get(i)))
                    .toList();
        }

        Optional<Explanation.Note> toModel(IdMapper ids) {
            return ids.find(IdTable.CAUSE, cause).map(known -> new Explanation.Note(known, new Fact.Text(reason)));
        }
    }

    public static IncidentV1 from(Incident incident, Wording wording, IdMapper ids) {
        Explanation why = incident.explanation();
        Optional<String> doubt = why.caveats().stream()
                .map(DOUBTS::get)
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> Optional.of(CHECKING).filter(checking -> incident.isUnconfirmed()));
        Explanation worded = why.withCaveats(why.caveats().stream()
                .filter(caveat -> !DOUBTS.containsKey(caveat))
                .toList());
        return new IncidentV1(
                incident.id(),
                incident.sources(),
                incident.opened(),
                incident.closed(),
                each(incident.verdicts(), verdict -> VerdictV1.from(verdict, ids)),
                ExplanationV1.from(worded, wording.of(worded), ids),
                each(incident.probes(), finding -> ProbeV1.FindingV1.from(finding, ids)),
                Optional.of(incident.isRollout()),
                Optional.of(incident.details())
                        .filter(details -> !details.equals(Details.none(
                                incident.opened(), incident.sources().get(0))))
                        .map(details -> DetailsV2.from(details, ids)),
                doubt);
    }

    public Incident toModel(IdMapper ids) {
        if (sources.isEmpty() || verdicts.isEmpty()) {
            throw new IllegalArgumentException("an incident needs a source and a verdict");
        }
        return new Incident(
                id,
                List.copyOf(sources),
                opened,
                closed,
                each(verdicts, verdict -> verdict.toModel(ids)),
                withDoubt(explanation.toModel(ids)),
                eachKnown(probes, finding -> finding.toModel(ids)),
                Optional.of(sources.get(0))
                        .filter(source -> source.startsWith(ROLLOUT))
                        .map(source -> source.substring(ROLLOUT.length())),
                details.map(stored -> stored.toModel(ids)).orElse(Details.none(opened, sources.get(0))));
    }

    private Explanation withDoubt(Explanation why) {
        if (doubt.equals(Optional.of(CHECKING))) {
            return why.withSymptom(List.of(Condition.CHECKING_AFTER_RESTART));
        }
        return DOUBTS.keySet().stream()
                .filter(known -> doubt.equals(Optional.ofNullable(DOUBTS.get(known))))
                .findFirst()
                .map(why::withCaveat)
                .orElse(why);
    }
}

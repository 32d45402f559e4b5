package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** An incident as scripts and webhooks read it. Fields may be added, and never removed or renamed. */
public record IncidentJson(
        @JsonProperty("source") String source,
        @JsonProperty("sources") List<String> sources,
        @JsonProperty("opened") long opened,
        @JsonProperty("closed") OptionalLong closed,
        @JsonProperty("severity") String severity,
        @JsonProperty("cause") String cause,
        @JsonProperty("also") Optional<String> also,
        @JsonProperty("confidence") String confidence,
        @JsonProperty("summary") String summary,
        @JsonProperty("verdicts") List<Verdict> verdicts,
        @JsonProperty("chain") List<Link> chain,
        @JsonProperty("caveat") Optional<String> caveat,
        @JsonProperty("ruled_out") List<Note> ruledOut,
        @JsonProperty("not_checked") List<Note> notChecked,
        @JsonProperty("actions") List<String> actions,
        @JsonProperty("probes") List<ProbeJson.Finding> probes,
        @JsonProperty("id") String id,
        @JsonProperty("state") String state,
        @JsonProperty("root") RootJson root,
        @JsonProperty("effects") List<Effect> effects,
        @JsonProperty("chapters") List<Chapter> chapters,
        @JsonProperty("changes") List<Change> changes,
        @JsonProperty("returns") int returns,
        @JsonProperty("cost") CostJson cost,
        @JsonProperty("acknowledged") Optional<Acknowledged> acknowledged,
        @JsonProperty("responses") List<ResponseJson> responses) {
    record Acknowledged(
            @JsonProperty("at") long at, @JsonProperty("by") String by) {}

    record ResponseJson(
            @JsonProperty("at") long at,
            @JsonProperty("by") String by,
            @JsonProperty("kind") String kind,
            @JsonProperty("text") String text) {}

    record RootJson(
            @JsonProperty("kind") String kind,
            @JsonProperty("name") Optional<String> name) {}

    record Effect(
            @JsonProperty("source") String source,
            @JsonProperty("cause") String cause) {}

    record Chapter(
            @JsonProperty("at") long at,
            @JsonProperty("source") String source,
            @JsonProperty("cause") String cause) {}

    record Change(
            @JsonProperty("at") long at,
            @JsonProperty("source") String source,
            @JsonProperty("kind") String kind,
            @JsonProperty("text") String text) {}

    record CostJson(
            @JsonProperty("late") long late,
            @JsonProperty("failed") long failed,
            @JsonProperty("refused") long refused) {}

    record Verdict(
            @JsonProperty("at") long at,
            @JsonProperty("cause") String cause,
            @JsonProperty("severity") String severity) {
        static Verdict of(Incident.Verdict verdict) {
            return new Verdict(
                    verdict.at(), verdict.cause().id(), verdict.severity().id());
        }
    }

    record Link(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("stat") String stat,
            @JsonProperty("before") double before,
            @JsonProperty("now") double now,
            @JsonProperty("worst") double worst,
            @JsonProperty("since") long since,
            @JsonProperty("source") Optional<String> source,
            @JsonProperty("before_span") Optional<List<Long>> beforeSpan,
            @JsonProperty("now_span") Optional<List<Long>> nowSpan,
            @JsonProperty("worst_span") Optional<List<Long>> worstSpan,

            @JsonProperty("before_from") @JsonInclude(JsonInclude.Include.NON_ABSENT)
            Optional<String> beforeFrom,

            @JsonProperty("estimated") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
            boolean estimated) {

        static Link of(Explanation.Link link) {
            return new Link(
                    link.kpi().id(),
                    link.stat().label(),
                    link.before().value(),
                    link.now().value(),
                    link.worst().value(),
                    link.since(),
                    Optional.of(link.now().part()).filter(part -> !part.isEmpty()),
                    span(link.before()),
                    span(link.now()),
                    span(link.worst()),
                    Optional.of(link.before().from())
                            .filter(from -> from != Fact.From.FRAMES)
                            .map(Fact.From::id),
                    link.estimated());
        }

        private static Optional<List<Long>> span(Fact.Figure figure) {
            return Optional.of(List.of(figure.span().from(), figure.span().to()))
                    .filter(span -> figure.isPlaced());
        }
    }

    record Note(
            @JsonProperty("cause") String cause,
            @JsonProperty("reason") String reason) {
        static Note of(IncidentView.OtherCause other) {
            return new Note(other.cause().id(), other.reason());
        }
    }

    public static IncidentJson of(Incident incident) {
        Explanation why = incident.explanation();
        Details details = incident.details();
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PRESENT);
        return new IncidentJson(
                incident.source(),
                incident.sources(),
                incident.opened(),
                incident.closed(),
                incident.severity().id(),
                incident.cause().id(),
                why.also().map(Cause::id),
                why.confidence().id(),
                view.headline() + ". " + view.story(),
                incident.verdicts().stream().map(Verdict::of).toList(),
                why.chain().stream().map(Link::of).toList(),
                view.caveat(),
                view.ruledOut().stream().map(Note::of).toList(),
                view.notChecked().stream().map(Note::of).toList(),
                view.actions(),
                incident.probes().stream()
                        .map(probe -> ProbeJson.Finding.of(probe, List.of()))
                        .toList(),
                details.key(),
                incident.state().id(),
                new RootJson(
                        details.root().kind().id(),
                        Optional.of(details.root().name()).filter(name -> !name.isEmpty())),
                details.effects().stream()
                        .map(effect ->
                                new Effect(effect.source(), effect.cause().id()))
                        .toList(),
                details.chapters().stream()
                        .map(chapter -> new Chapter(
                                chapter.at(), chapter.source(), chapter.cause().id()))
                        .toList(),
                details.changes().stream()
                        .map(change -> new Change(
                                change.time(),
                                change.source(),
                                change.kind().name().toLowerCase(Locale.ROOT),
                                change.signed()))
                        .toList(),
                details.returns(),
                new CostJson(
                        details.cost().late(),
                        details.cost().failed(),
                        details.cost().refused()),
                incident.acknowledgement().map(response -> new Acknowledged(response.at(), response.by())),
                Json.each(
                        details.responses(),
                        response -> new ResponseJson(
                                response.at(),
                                response.by(),
                                response.kind().id().replace('_', '-'),
                                response.text())));
    }
}

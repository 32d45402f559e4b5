package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.present.view.IncidentView;
import dev.kvetch.present.wording.IncidentWording;
import java.util.List;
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
        @JsonProperty("probes") List<ProbeJson.Finding> probes) {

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
            @JsonProperty("since") long since) {
        static Link of(Explanation.Link link) {
            return new Link(
                    link.kpi().id(), link.stat().label(), link.before(), link.now(), link.worst(), link.since());
        }
    }

    record Note(
            @JsonProperty("cause") String cause,
            @JsonProperty("reason") String reason) {
        static Note of(IncidentView.OtherCause other) {
            return new Note(other.cause().id(), other.reason());
        }
    }

    record WebhookBody(
            @JsonProperty("text") String text,
            @JsonProperty("site") Optional<String> site,
            @JsonProperty("incident") IncidentJson incident) {}

    public static IncidentJson of(Incident incident) {
        Explanation why = incident.explanation();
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
                        .toList());
    }

    /** Chat tools show {@code text}, and take angle brackets in it for mentions and links, so those are escaped. */
    public static String webhookBody(String site, Incident incident) {
        String text = (incident.currentSeverity() + " " + IncidentWording.headline(incident))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        return Json.line(new WebhookBody(text, Optional.of(site).filter(name -> !name.isEmpty()), of(incident)));
    }
}

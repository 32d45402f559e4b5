package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.status.Snapshot;
import java.util.List;

/** What {@code kvetch diagnose --json} prints. */
public record DiagnosisJson(
        @JsonProperty("incidents") List<IncidentJson> incidents,
        @JsonProperty("scrapes") long scrapes,
        @JsonProperty("failed_scrapes") long failedScrapes,
        @JsonProperty("warnings") List<String> warnings) {
    public static DiagnosisJson of(List<Incident> incidents, Snapshot end, List<String> warnings) {
        return new DiagnosisJson(Json.each(incidents, IncidentJson::of), end.scrapes(), end.failedScrapes(), warnings);
    }
}

package dev.kvetch.runtime.alert;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What people have done and said about each incident. It belongs to one thread. */
public final class Responses {
    public static final int MOST_FOR_ONE = 200;

    private final Map<String, List<Response>> byIncident = new HashMap<>();

    /** @param incident with the responses that it has so far */
    public void add(Incident incident, Response response) {
        byIncident.put(
                incident.key(),
                Stream.concat(incident.details().responses().stream(), Stream.of(response))
                        .toList());
    }

    /** The incidents with their responses. Those of incidents that are not among them are forgotten. */
    public List<Incident> on(List<Incident> incidents) {
        if (byIncident.isEmpty()) {
            return incidents;
        }
        byIncident.keySet().retainAll(incidents.stream().map(Incident::key).collect(Collectors.toSet()));
        return incidents.stream()
                .map(incident -> Optional.ofNullable(byIncident.get(incident.key()))
                        .map(incident::withResponses)
                        .orElse(incident))
                .toList();
    }
}

package dev.kvetch.runtime.feed;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.text.Text;
import java.util.List;

/** Finds an incident by the id that somebody typed. */
public final class Incidents {
    private Incidents() {}

    /** @throws ConfigException when none has that id */
    public static Incident named(String id, List<Incident> known) {
        List<String> open = known.stream()
                .filter(Incident::open)
                .map(Incident::key)
                .limit(5)
                .toList();
        return known.stream()
                .filter(incident -> incident.key().equalsIgnoreCase(id.strip()))
                .findFirst()
                .orElseThrow(() -> new ConfigException("no open or recent incident has the id \"" + Text.line(id, 40)
                        + "\"; "
                        + (open.isEmpty() ? "none is open" : "the open ones include " + String.join(", ", open))));
    }
}

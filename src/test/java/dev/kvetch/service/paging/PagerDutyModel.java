package dev.kvetch.service.paging;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Keeps alerts as PagerDuty's Events API v2 says that it does. */
final class PagerDutyModel {
    static final String KEY = "0123456789abcdef0123456789abcdef";

    /** By dedup key: "triggered" or "acknowledged". */
    final Map<String, String> open = new LinkedHashMap<>();
    /** The summary of each trigger that woke somebody. */
    final List<String> rang = new ArrayList<>();

    /** Gives the status of its answer. */
    int accept(JsonNode event) {
        String key = event.path("dedup_key").asString("");
        JsonNode payload = event.path("payload");
        if (!event.path("routing_key").asString("").equals(KEY) || key.isEmpty() || key.length() > 255) {
            return 400;
        }
        switch (event.path("event_action").asString("")) {
            case "trigger" -> {
                String summary = payload.path("summary").asString("");
                if (summary.isEmpty()
                        || summary.length() > 1024
                        || payload.path("source").asString("").isEmpty()
                        || !Set.of("critical", "error", "warning", "info")
                                .contains(payload.path("severity").asString(""))) {
                    return 400;
                }
                if (open.putIfAbsent(key, "triggered") == null) {
                    rang.add(summary);
                }
            }
            case "acknowledge" -> open.replace(key, "acknowledged");
            case "resolve" -> open.remove(key);
            default -> {
                return 400;
            }
        }
        return 202;
    }
}

package dev.kvetch.config.site;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The keys {@code notify} and {@code heartbeat} of a site file, which docs/paging.md describes. */
final class PagingYaml {
    private static final List<String> OWN_LABELS =
            List.of("alertname", "incident", "severity", "cause", "site", "model");

    private PagingYaml() {}

    static Paging read(Yaml site, Path folder) {
        Paging paging = Paging.NONE;
        for (Yaml item : site.items("notify")) {
            Receiver receiver = receiver(item, folder);
            if (item.get("name").isPresent() && paging.has(receiver.name())) {
                throw item.mistake("\"" + receiver.name() + "\" repeats the name of an earlier receiver");
            }
            paging = paging.with(receiver);
        }
        return paging.withHeartbeat(site.get("heartbeat").map(yaml -> heartbeat(yaml, folder)));
    }

    static void write(Paging paging, Map<String, Object> site, Path folder) {
        AccessYaml.put(
                site,
                "notify",
                paging.receivers().stream()
                        .map(receiver -> written(receiver, folder))
                        .toList());
        paging.heartbeat()
                .ifPresent(beat -> site.put(
                        "heartbeat",
                        new TreeMap<>(Map.of(
                                "url",
                                AccessYaml.written(beat.url(), folder),
                                "every",
                                Quantities.format(beat.every())))));
    }

    private static Receiver receiver(Yaml yaml, Path folder) {
        List<Receiver.Kind> kinds = Receiver.Kind.NAMED.stream()
                .filter(kind -> yaml.get(kind.id()).isPresent())
                .toList();
        if (kinds.size() != 1) {
            throw yaml.mistake("a receiver has one of webhook, alertmanager, slack, teams and pagerduty, with its URL");
        }
        Receiver.Kind kind = kinds.get(0);
        List<String> own = switch (kind) {
            case ALERTMANAGER -> List.of("labels", "resend", "watchdog");
            case PAGERDUTY -> List.of("routing-key");
            default -> List.of();
        };
        yaml.keys(Stream.of(List.of(kind.id(), "name", "severity", "models"), own, AccessYaml.KEYS)
                .flatMap(List::stream)
                .toArray(String[]::new));
        String name = Text.line(yaml.text("name", ""), 60);
        return new Receiver(
                name.isEmpty() ? kind.id() : name,
                kind,
                AccessYaml.url(yaml.require(kind.id()), folder),
                AccessYaml.access(yaml, folder),
                yaml.get(
                                "severity",
                                text -> Spelling.choose(
                                        text, "severity", List.of(Severity.WARNING, Severity.CRITICAL), Severity::id))
                        .orElse(Severity.WARNING),
                Set.copyOf(yaml.texts("models")),
                yaml.get("routing-key").map(key -> AccessYaml.secret(key, folder)),
                new Receiver.AlertmanagerOptions(
                        labels(yaml),
                        yaml.get("resend", PagingYaml::parsePeriod).orElse(Receiver.AlertmanagerOptions.USUAL.resend()),
                        yaml.flag("watchdog")));
    }

    private static Map<String, String> labels(Yaml receiver) {
        Map<String, String> labels = new TreeMap<>();
        for (Yaml.Entry label : receiver.entries("labels")) {
            String name = label.key().text();
            if (!name.matches("[a-zA-Z_]\\w*")) {
                throw label.key().mistake("a label's name has only letters, digits and _, and begins with no digit");
            }
            if (OWN_LABELS.contains(name)) {
                throw label.key().mistake("Kvetch sets the label \"" + name + "\" itself");
            }
            labels.put(name, label.value().text());
        }
        return Collections.unmodifiableMap(labels);
    }

    private static Paging.Heartbeat heartbeat(Yaml yaml, Path folder) {
        if (!yaml.isMap() || yaml.get("url").isEmpty()) {
            return new Paging.Heartbeat(AccessYaml.url(yaml, folder), Paging.Heartbeat.USUAL);
        }
        yaml.keys("url", "every");
        return new Paging.Heartbeat(
                AccessYaml.url(yaml.require("url"), folder),
                yaml.get("every", PagingYaml::parsePeriod).orElse(Paging.Heartbeat.USUAL));
    }

    private static Duration parsePeriod(String text) {
        return Quantities.duration(text, Duration.ofSeconds(1), Duration.ofHours(1));
    }

    private static Map<String, Object> written(Receiver receiver, Path folder) {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put(receiver.kind().id(), AccessYaml.written(receiver.url(), folder));
        yaml.put("name", receiver.name());
        yaml.put("severity", receiver.severity().id());
        AccessYaml.put(yaml, "models", receiver.models().stream().sorted().toList());
        receiver.routingKey().ifPresent(key -> yaml.put("routing-key", AccessYaml.written(key, folder)));
        AccessYaml.write(receiver.access(), yaml, folder);
        if (receiver.kind() == Receiver.Kind.ALERTMANAGER) {
            AccessYaml.put(yaml, "labels", new TreeMap<>(receiver.alertmanager().labels()));
            yaml.put("resend", Quantities.format(receiver.alertmanager().resend()));
            yaml.put("watchdog", receiver.alertmanager().watchdog());
        }
        return yaml;
    }
}

package dev.kvetch.ingest.discovery;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.config.profile.Platform;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import dev.kvetch.net.ProblemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The targets in a file of Prometheus's {@code file_sd}, as JSON or YAML. */
final class TargetFile implements Discovery {
    private final Target source;
    private final Platform platform;
    private boolean namedAny;

    TargetFile(Target source, Platform platform) {
        this.platform = platform;
        this.source = source;
    }

    @Override
    public List<Target> find() throws ProblemException {
        try {
            List<Target> found = new ArrayList<>();
            for (Yaml group : Yaml.read(
                            source.discovery().flatMap(DiscoveryConfig::file).orElseThrow())
                    .items()) {
                Map<String, String> labels = new HashMap<>();
                group.entries("labels")
                        .forEach(label ->
                                labels.put(label.key().text(), label.value().text()));
                List<Yaml> addresses = group.require("targets").items();
                for (Yaml item : addresses) {
                    String path = labels.getOrDefault("__metrics_path__", "/metrics");
                    Address address = item.as(text -> Target.parse((text.contains("://")
                                                    ? ""
                                                    : labels.getOrDefault("__scheme__", "http") + "://")
                                            + text)
                                    .server())
                            .withMetricsAt(path);
                    String pod = labels.getOrDefault("pod", "");
                    found.add(source.found(
                                    addresses.size() == 1 && !pod.isEmpty() ? pod : address.shortName(),
                                    address,
                                    source.access(),
                                    pod)
                            .withDiscovered(Declarations.ofLabels(labels, platform)));
                }
            }
            namedAny = !found.isEmpty();
            return found;
        } catch (ConfigException wrong) {
            throw Discovery.problem(
                    String.valueOf(wrong.getMessage()),
                    namedAny ? "Kvetch keeps watching the targets that it last read from the file." : "");
        }
    }

    @Override
    public Duration every() {
        return Duration.ofSeconds(2);
    }
}

package dev.kvetch.config.profile;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What Kvetch knows about the platform that engines run on. docs/deployments.md describes each key.
 *
 * @param labels for each thing that a label can say, the labels that say it, folded
 * @param roles by the value of a role's label
 * @param flags the arguments of a container that are kept, and that take a value
 * @param switches those that take none
 * @param batchCapFlags those of the flags that set the batch cap
 */
public record Platform(
        Map<String, List<String>> labels,
        Map<String, Role> roles,
        List<String> flags,
        List<String> switches,
        List<String> batchCapFlags,
        String podSeries,
        String containerSeries,
        List<Workload> workloads) {
    public static final String ROLE = "role";

    /**
     * A kind of workload, and the series that count its replicas.
     *
     * @param label holds a workload's name in those series
     * @param pods matches the name of one of its pods. Its first group is the workload's name.
     */
    public record Workload(String kind, String label, Pattern pods, String wanted, String present, String updated) {
        public Optional<String> ownerOf(String pod) {
            Matcher name = pods.matcher(pod);
            return name.matches() ? Optional.ofNullable(name.group(1)) : Optional.empty();
        }
    }

    static Platform read(Yaml yaml) {
        yaml.version(1)
                .keys(
                        "version",
                        "labels",
                        "roles",
                        "flags",
                        "switches",
                        "batch-cap-flags",
                        "pod-series",
                        "container-series",
                        "workloads");
        Map<String, List<String>> labels = new LinkedHashMap<>();
        yaml.require("labels")
                .keys(ROLE, Placement.HOST, Placement.ZONE, Placement.POOL, Placement.IMAGE)
                .entries()
                .forEach(entry -> labels.put(
                        entry.key().text(),
                        entry.value().items().stream()
                                .map(name -> fold(name.text()))
                                .toList()));
        Map<String, Role> roles = new HashMap<>();
        yaml.entries("roles")
                .forEach(entry -> entry.value()
                        .items()
                        .forEach(value ->
                                roles.put(fold(value.text()), entry.key().as(RoleClue::parseRole))));
        return new Platform(
                Collections.unmodifiableMap(labels),
                Map.copyOf(roles),
                yaml.texts("flags"),
                yaml.texts("switches"),
                yaml.texts("batch-cap-flags"),
                yaml.require("pod-series").as(Platform::name),
                yaml.require("container-series").as(Platform::name),
                yaml.items("workloads").stream().map(Platform::workload).toList());
    }

    /** A label's name as Prometheus spells it. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    }

    private static Workload workload(Yaml yaml) {
        yaml.keys("kind", "label", "pods", "wanted", "present", "updated");
        return new Workload(
                yaml.require("kind").text(),
                yaml.require("label").as(Platform::name),
                yaml.require("pods").as(Platform::withGroup),
                yaml.require("wanted").as(Platform::name),
                yaml.require("present").as(Platform::name),
                yaml.require("updated").as(Platform::name));
    }

    private static String name(String text) {
        if (!text.matches("[A-Za-z_][\\w:]*")) {
            throw new ConfigException("\"" + Text.line(text, 60) + "\" cannot be the name of a series or a label");
        }
        return text;
    }

    private static Pattern withGroup(String text) {
        Pattern pattern = ExpressionParser.regex(text);
        if (pattern.matcher("").groupCount() == 0) {
            throw new ConfigException("put the workload's name in parentheses, as in (.+)-[0-9]+");
        }
        return pattern;
    }
}

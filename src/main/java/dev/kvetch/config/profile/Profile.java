package dev.kvetch.config.profile;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Role;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that Kvetch knows about one engine or GPU exporter. docs/profiles.md describes each key.
 *
 * @param engine the id that JSON output gives; several profiles may share one
 * @param detect alternatives, each a list of series that must all be there
 * @param silentWhenOff with its metrics off, the engine still serves a page, with none of its own series
 * @param aliases name prefixes, and what the signals call them
 * @param anchors where one request is counted under several models, the series that mark the real ones
 * @param steps where no anchor is there, the series of the models that are only steps on the way to the real ones
 * @param inFrontOf the profiles whose requests it counts a second time
 * @param digits the significant digits that the server prints; 0 when it prints all
 */
public record Profile(
        String id,
        String engine,
        String name,
        int priority,
        List<List<Selector>> detect,
        Optional<Signature> signature,
        Optional<ModelPages> modelPages,
        Optional<VersionPage> versionPage,
        List<String> paths,
        String enable,
        boolean silentWhenOff,
        Map<String, String> aliases,
        Map<LabelRole, List<String>> labels,
        List<Selector> anchors,
        List<Selector> steps,
        String cardPrefix,
        int digits,
        Set<Double> ignored,
        Map<Signal, List<Mapping>> signals,
        Map<String, Expression> settings,
        Map<Signal, String> hints,
        Map<Cause, List<Remedy>> remedies,
        List<String> inFrontOf,
        List<RoleClue> roles,
        String testedOn) {

    /** Identifies a server that gives no metrics: the answer at {@code path} holds {@code text}. */
    public record Signature(String path, String text) {}

    /** The JSON at {@code path} gives the engine's version in {@code field}. */
    public record VersionPage(String path, String field) {}

    /** Folded, as the parser gives label names. */
    public List<String> labels(LabelRole role) {
        return spelledLabels(role).stream().map(Selector::fold).toList();
    }

    public List<String> spelledLabels(LabelRole role) {
        return labels.getOrDefault(role, List.of());
    }

    public List<Mapping> mappings(Signal signal) {
        return signals.getOrDefault(signal, List.of());
    }

    /** The name under which the signals know a series. */
    public String canonical(String foldedName) {
        for (Map.Entry<String, String> alias : aliases.entrySet()) {
            boolean already = !alias.getValue().isEmpty() && foldedName.startsWith(alias.getValue());
            if (foldedName.startsWith(alias.getKey()) && !already) {
                return alias.getValue() + foldedName.substring(alias.getKey().length());
            }
        }
        return foldedName;
    }

    /** The series that the signals, settings and roles read, by their canonical names. */
    public Stream<Selector> selectors() {
        return Stream.of(
                        signals.values().stream().flatMap(List::stream).flatMap(Mapping::selectors),
                        settings.values().stream().flatMap(Expression::selectors),
                        roles.stream().flatMap(RoleClue::selectors))
                .flatMap(Function.identity());
    }

    /** The role that it has whatever its series say. */
    public Optional<Role> fixedRole() {
        return roles.stream().findFirst().filter(RoleClue::isUnconditional).map(RoleClue::role);
    }

    /** With the other's mappings after its own, for the signals that it lacks. */
    public Profile backedBy(Profile other) {
        Map<Signal, List<Mapping>> both = new LinkedHashMap<>(signals);
        other.signals.forEach((signal, mappings) -> both.merge(
                signal,
                mappings,
                (own, added) ->
                        Stream.concat(own.stream(), added.stream()).distinct().toList()));
        return new Profile(
                id,
                engine,
                name,
                priority,
                detect,
                signature,
                modelPages,
                versionPage,
                paths,
                enable,
                silentWhenOff,
                aliases,
                labels,
                anchors,
                steps,
                cardPrefix,
                digits,
                ignored,
                Collections.unmodifiableMap(both),
                settings,
                hints,
                remedies,
                inFrontOf,
                roles,
                testedOn);
    }

    Profile namedAs(Profile other) {
        Map<Signal, String> why = Signal.ALL.stream()
                .filter(signal -> signal.mappable() && !signal.ofGpu())
                .collect(Collectors.toMap(
                        Function.identity(),
                        signal -> "only a summary is read from Prometheus; open the replica to read it in full"));
        return new Profile(
                id,
                other.engine,
                other.name,
                priority,
                detect,
                signature,
                modelPages,
                versionPage,
                paths,
                enable,
                silentWhenOff,
                aliases,
                labels,
                anchors,
                steps,
                cardPrefix,
                digits,
                ignored,
                signals,
                settings,
                why,
                remedies,
                other.inFrontOf,
                other.roles.stream().filter(RoleClue::isUnconditional).toList(),
                testedOn);
    }
}

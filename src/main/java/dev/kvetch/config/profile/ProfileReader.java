package dev.kvetch.config.profile;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.text.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the YAML files of one folder into profiles, following {@code extends}. */
final class ProfileReader {
    private static final List<Signal> MAPPABLE =
            Signal.ALL.stream().filter(Signal::mappable).toList();

    private final Map<String, Yaml> files = new LinkedHashMap<>();
    private final Map<String, Profile> done = new HashMap<>();
    private final Set<String> begun = new HashSet<>();

    private ProfileReader() {}

    static List<Profile> read(List<Home.Resource> resources) {
        ProfileReader reader = new ProfileReader();
        resources.forEach(resource -> reader.files.put(resource.id(), resource.yaml()));
        return reader.files.keySet().stream()
                .map(reader::profile)
                .sorted(Comparator.comparingInt(Profile::priority).reversed())
                .toList();
    }

    private Profile profile(String id) {
        Profile known = done.get(id);
        if (known != null) {
            return known;
        }
        Yaml yaml = requireNonNull(files.get(id))
                .version(1)
                .keys(
                        "version",
                        "name",
                        "engine",
                        "priority",
                        "extends",
                        "detect",
                        "greeting",
                        "model-pages",
                        "version-page",
                        "paths",
                        "enable",
                        "silent-when-off",
                        "aliases",
                        "labels",
                        "anchors",
                        "steps",
                        "card-prefix",
                        "digits",
                        "ignore",
                        "signals",
                        "settings",
                        "hints",
                        "remedies",
                        "in-front-of",
                        "role",
                        "tested-on");
        if (!begun.add(id)) {
            throw yaml.mistake("\"" + id + "\" extends itself");
        }
        List<Profile> parents = yaml.items("extends").stream()
                .map(parent -> profile(
                        parent.as(name -> Spelling.choose(name, "profile", files.keySet(), Function.identity()))))
                .toList();
        Profile profile = new Profile(
                id,
                yaml.text("engine", id),
                yaml.require("name").text(),
                yaml.get("priority", text -> Quantities.whole(text, 0, 1000)).orElse(0),
                yaml.items("detect").stream().map(ProfileReader::selectors).toList(),
                yaml.get("greeting").map(ProfileReader::signature),
                yaml.get("model-pages").map(ModelPages::read),
                yaml.get("version-page").map(ProfileReader::versionPage),
                yaml.items("paths").stream()
                        .map(path -> path.as(ProfileReader::path))
                        .toList(),
                yaml.text("enable", ""),
                yaml.flag("silent-when-off"),
                section(
                        yaml,
                        "aliases",
                        Selector::fold,
                        (key, value) -> Selector.fold(value.text()),
                        inherited(parents, Profile::aliases),
                        (own, parent) -> own),
                section(
                        yaml,
                        "labels",
                        key -> Spelling.choose(key, "role", List.of(LabelRole.values()), LabelRole::id),
                        (role, value) -> value.items().stream().map(Yaml::text).toList(),
                        inherited(parents, Profile::labels),
                        ProfileReader::joined),
                yaml.get("anchors").map(ProfileReader::selectors).orElse(List.of()),
                yaml.get("steps").map(ProfileReader::selectors).orElse(List.of()),
                yaml.text("card-prefix", ""),
                yaml.get("digits", text -> Quantities.whole(text, 1, 17)).orElse(0),
                numbers(yaml),
                section(
                        yaml,
                        "signals",
                        ProfileReader::signal,
                        (signal, value) -> value.items().stream()
                                .map(item -> mapping(signal, item))
                                .toList(),
                        inherited(parents, Profile::signals),
                        ProfileReader::joined),
                section(
                        yaml,
                        "settings",
                        Function.identity(),
                        (key, value) -> value.as(ExpressionParser::expression),
                        inherited(parents, Profile::settings),
                        (own, parent) -> own),
                section(
                        yaml,
                        "hints",
                        ProfileReader::signal,
                        (key, value) -> value.text(),
                        inherited(parents, Profile::hints),
                        (own, parent) -> own),
                section(
                        yaml,
                        "remedies",
                        key -> Spelling.choose(key, "cause", List.of(Cause.values()), Cause::id),
                        (key, value) -> value.items().stream()
                                .map(ProfileReader::remedy)
                                .toList(),
                        parents.stream()
                                .map(parent -> parents.size() > 1 ? whereDetected(parent) : parent.remedies())
                                .toList(),
                        ProfileReader::joined),
                yaml.texts("in-front-of"),
                joined(
                        yaml.items("role").stream().map(ProfileReader::roleClue).toList(),
                        parents.stream()
                                .flatMap(parent -> parent.roles().stream())
                                .toList()),
                yaml.text("tested-on", ""));
        if (profile.modelPages().isPresent() && profile.labels(LabelRole.MODEL).isEmpty()) {
            throw yaml.require("model-pages")
                    .mistake("model-pages needs a model under labels, to tell the pages apart");
        }
        done.put(id, profile);
        return profile;
    }

    private static <K, V> List<Map<K, V>> inherited(List<Profile> parents, Function<Profile, Map<K, V>> section) {
        return parents.stream().map(section).toList();
    }

    private static <K, V> Map<K, V> section(
            Yaml yaml,
            String name,
            Function<String, K> keys,
            BiFunction<K, Yaml, V> values,
            List<Map<K, V>> inherited,
            BinaryOperator<V> merge) {
        Map<K, V> section = new LinkedHashMap<>();
        for (Yaml.Entry entry : yaml.entries(name)) {
            K key = entry.key().as(keys);
            section.put(key, values.apply(key, entry.value()));
        }
        inherited.forEach(parent -> parent.forEach((key, value) -> section.merge(key, value, merge)));
        return Collections.unmodifiableMap(section);
    }

    private static <T> List<T> joined(List<T> own, List<T> parent) {
        return Stream.concat(own.stream(), parent.stream()).distinct().toList();
    }

    private static Mapping mapping(Signal signal, Yaml yaml) {
        boolean distribution = signal.kind() == Signal.Kind.DISTRIBUTION;
        if (!yaml.isMap()) {
            return new Mapping(
                    distribution ? new Mapping.Buckets(yaml.as(ExpressionParser::selector), 1) : value(yaml),
                    Optional.empty(),
                    false,
                    "",
                    Set.of(),
                    List.of(),
                    List.of(),
                    false,
                    false,
                    false,
                    false);
        }
        Stream<String> own = distribution
                ? Stream.of("histogram", "scale", "sum", "count")
                : Stream.of("value", "ignore", "all-ranks", "rise");
        yaml.keys(
                Stream.concat(own, Stream.of("when", "estimated", "note", "if", "unless", "appears-on-use", "or-next"))
                        .toArray(String[]::new));
        if (yaml.flag("rise") && !signal.ofGpu()) {
            throw yaml.require("rise").mistake("only a GPU's signal can take a rise");
        }
        return new Mapping(
                distribution ? distribution(yaml) : value(yaml.require("value")),
                yaml.get("when", text -> Spelling.choose(text, "moment", List.of(Recorded.values()), Recorded::id)),
                yaml.flag("estimated"),
                yaml.text("note", ""),
                numbers(yaml),
                yaml.get("if").map(ProfileReader::selectors).orElse(List.of()),
                yaml.get("unless").map(ProfileReader::selectors).orElse(List.of()),
                yaml.flag("appears-on-use"),
                yaml.flag("or-next"),
                yaml.flag("all-ranks"),
                yaml.flag("rise"));
    }

    private static Remedy remedy(Yaml yaml) {
        if (!yaml.isMap()) {
            return new Remedy(yaml.text(), List.of());
        }
        return new Remedy(
                yaml.keys("text", "if").require("text").text(),
                yaml.get("if").map(ProfileReader::selectors).orElse(List.of()));
    }

    /** A wrapper holds one of several engines, and only that one's flags apply. */
    private static Map<Cause, List<Remedy>> whereDetected(Profile engine) {
        List<Selector> signs = engine.detect().stream().flatMap(List::stream).toList();
        Map<Cause, List<Remedy>> remedies = new LinkedHashMap<>();
        engine.remedies()
                .forEach((cause, all) -> remedies.put(
                        cause,
                        all.stream()
                                .map(remedy -> remedy.onlyIf().isEmpty() ? new Remedy(remedy.text(), signs) : remedy)
                                .toList()));
        return remedies;
    }

    private static RoleClue roleClue(Yaml yaml) {
        if (!yaml.isMap()) {
            return new RoleClue(yaml.as(RoleClue::parseRole), List.of(), List.of(), List.of(), List.of());
        }
        yaml.keys("is", "if", "unless", "holds", "in-front-of");
        return new RoleClue(
                yaml.require("is").as(RoleClue::parseRole),
                yaml.get("if").map(ProfileReader::selectors).orElse(List.of()),
                yaml.get("unless").map(ProfileReader::selectors).orElse(List.of()),
                yaml.items("holds").stream()
                        .map(item -> item.as(ExpressionParser::expression))
                        .toList(),
                yaml.texts("in-front-of"));
    }

    private static Mapping.Source value(Yaml yaml) {
        return new Mapping.Value(yaml.as(ExpressionParser::expression));
    }

    private static Mapping.Source distribution(Yaml yaml) {
        if (yaml.get("sum").isPresent()) {
            return new Mapping.SumAndCount(
                    yaml.require("sum").as(ExpressionParser::expression),
                    yaml.require("count").as(ExpressionParser::expression));
        }
        return new Mapping.Buckets(
                yaml.require("histogram").as(ExpressionParser::selector),
                yaml.get("scale", Quantities::number).orElse(1.0));
    }

    private static List<Selector> selectors(Yaml yaml) {
        return yaml.items().stream()
                .map(item -> item.as(ExpressionParser::selector))
                .toList();
    }

    private static Set<Double> numbers(Yaml yaml) {
        return yaml.items("ignore").stream()
                .map(item -> item.as(ProfileReader::number))
                .collect(Collectors.toUnmodifiableSet());
    }

    private static double number(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException wrong) {
            throw new ConfigException("\"" + Text.line(text, 40) + "\" is not a number", wrong);
        }
    }

    static Profile.Signature signature(Yaml yaml) {
        return new Profile.Signature(
                yaml.keys("path", "text").require("path").as(ProfileReader::path),
                yaml.require("text").text());
    }

    static String path(String text) {
        if (!text.startsWith("/")) {
            throw new ConfigException("a path begins with /");
        }
        return text;
    }

    private static Signal signal(String key) {
        return Spelling.choose(key, "signal", MAPPABLE, Signal::id);
    }

    private static Profile.VersionPage versionPage(Yaml yaml) {
        yaml.keys("path", "field");
        return new Profile.VersionPage(
                yaml.require("path").as(ProfileReader::path),
                yaml.require("field").text());
    }
}

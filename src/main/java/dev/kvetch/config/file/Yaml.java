package dev.kvetch.config.file;

import dev.kvetch.model.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A place in a YAML file. Every mistake found through it names the file and the line. */
public final class Yaml {
    public static final int MAX_BYTES = 1024 * 1024;
    private static final int MAX_DEPTH = 100;

    private final String file;
    private final Node node;

    public record Entry(Yaml key, Yaml value) {}

    private Yaml(String file, Node node) {
        this.file = file;
        this.node = node;
    }

    public static Yaml read(Path path) {
        return Home.Resource.of(path).yaml();
    }

    public static Yaml read(String file, byte[] content) {
        if (content.length > MAX_BYTES) {
            throw new ConfigException(file + ": larger than 1 MB, the limit for a YAML file");
        }
        // Text that was copied from a web page or a chat has no-break spaces.
        String text = Text.decode(content).replace('\u00A0', ' ');
        int undecoded = text.indexOf('\uFFFD');
        if (undecoded >= 0) {
            long line = text.chars().limit(undecoded).filter(c -> c == '\n').count() + 1;
            throw new ConfigException(file + ":" + line + ": not UTF-8 or UTF-16 text; save the file as UTF-8");
        }
        refuseDeepNesting(file, text);
        try {
            return new Yaml(
                    file,
                    new Compose(LoadSettings.builder().build())
                            .composeString(text)
                            .orElseThrow(() -> new ConfigException(file + ": the file is empty")));
        } catch (MarkedYamlEngineException malformed) {
            // The library's own message quotes the line, which may hold a secret.
            throw new ConfigException(
                    file + line(malformed.getProblemMark()) + notValid(file) + Text.line(malformed.getProblem(), 160),
                    malformed);
        } catch (YamlEngineException malformed) {
            throw new ConfigException(
                    file + notValid(file) + Text.line(String.valueOf(malformed.getMessage()), 160), malformed);
        }
    }

    private static String notValid(String file) {
        return ": not valid " + (file.matches("(?is).*\\.json") ? "JSON" : "YAML") + ": ";
    }

    public static String write(Map<String, Object> content) {
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        // So that a text such as ~ is quoted, and is not read back as no value.
                        .setSchema(new CoreSchema())
                        .setSplitLines(false)
                        .build())
                .dumpToString(content);
    }

    /** The parser recurses, and would overflow the stack. */
    private static void refuseDeepNesting(String file, String text) {
        int depth = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '[' || c == '{') {
                depth++;
            } else if (c == ']' || c == '}') {
                depth = Math.max(0, depth - 1);
            }
            if (depth > MAX_DEPTH || text.startsWith("- - - - - - - - ", i)) {
                throw new ConfigException(file + ": nested too deeply");
            }
        }
    }

    public ConfigException mistake(String message) {
        return new ConfigException(file + line(node.getStartMark()) + ": " + message);
    }

    /** Refuses a file written for a later Kvetch. With no version it is the first. */
    public Yaml version(int newest) {
        get("version").ifPresent(version -> {
            if (version.as(text -> Quantities.whole(text, 1, 1_000_000)) > newest) {
                throw version.mistake(
                        "version " + version.text() + " needs a newer Kvetch; this one reads up to " + newest);
            }
        });
        return this;
    }

    /** Refuses any other key. */
    public Yaml keys(String... valid) {
        for (Entry entry : entries()) {
            entry.key().as(key -> Spelling.choose(key, "key", List.of(valid), Function.identity()));
        }
        return this;
    }

    public boolean isMap() {
        return node instanceof MappingNode;
    }

    public List<Entry> entries() {
        if (!(node instanceof MappingNode map)) {
            throw mistake("expected \"key: value\" pairs here");
        }
        List<Entry> entries = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (NodeTuple tuple : map.getValue()) {
            Yaml key = new Yaml(file, tuple.getKeyNode());
            if (!seen.add(Spelling.fold(key.text()))) {
                throw key.mistake("\"" + Text.line(key.text(), 60) + "\" is given twice");
            }
            entries.add(new Entry(key, new Yaml(file, tuple.getValueNode())));
        }
        return entries;
    }

    public List<Entry> entries(String key) {
        return get(key).map(Yaml::entries).orElse(List.of());
    }

    /** Empty also when the key has no value. */
    public Optional<Yaml> get(String key) {
        return entries().stream()
                .filter(entry -> Spelling.fold(entry.key().text()).equals(Spelling.fold(key)))
                .map(Entry::value)
                .filter(value -> !(value.node instanceof ScalarNode scalar
                        && scalar.isPlain()
                        && scalar.getValue().matches("|~|null")))
                .findFirst();
    }

    public Yaml require(String key) {
        return get(key).orElseThrow(() -> mistake("\"" + key + "\" is missing"));
    }

    /** A single value counts as a list of one. */
    public List<Yaml> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream().map(item -> new Yaml(file, item)).toList()
                : List.of(this);
    }

    public List<Yaml> items(String key) {
        return get(key).map(Yaml::items).orElse(List.of());
    }

    public String text() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue().strip();
        }
        throw mistake("expected a single value here");
    }

    public String text(String key, String otherwise) {
        return get(key).map(Yaml::text).orElse(otherwise);
    }

    public List<String> texts(String key) {
        return items(key).stream().map(Yaml::text).toList();
    }

    public boolean flag(String key) {
        return get(
                        key,
                        text -> Set.of("true", "yes", "on")
                                .contains(Spelling.choose(
                                        text,
                                        "value",
                                        List.of("true", "false", "yes", "no", "on", "off"),
                                        Function.identity())))
                .orElse(false);
    }

    public <T> Optional<T> get(String key, Function<String, T> parser) {
        return get(key).map(value -> value.as(parser));
    }

    /** Parses the value, and adds the file and the line to the parser's error. */
    public <T> T as(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (ConfigException wrong) {
            throw mistake(wrong.getMessage());
        }
    }

    private static String line(Optional<Mark> mark) {
        return mark.map(place -> ":" + (place.getLine() + 1)).orElse("");
    }
}

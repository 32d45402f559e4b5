package dev.kvetch.config.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.model.text.Text;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * The settings of a target that discovers other targets, and is not scraped itself.
 *
 * @param selector PromQL matchers for Prometheus, or a label selector for Kubernetes; may be empty
 * @param namespace for Kubernetes
 * @param port a pod's port by number or name; empty to take it from the pod
 * @param file for {@code file_sd}
 * @param detail how many replicas are read in full from Prometheus; the others are only summarised
 */
public record DiscoveryConfig(
        Kind kind, String selector, String namespace, String port, Optional<Path> file, int detail) {
    public static final int USUAL_DETAIL = 100;
    private static final Pattern TYPED = Pattern.compile("(?is)(prometheus|kubernetes|k8s|dns|file[-_]sd)\\+(.+)");

    public enum Kind {
        PROMETHEUS("Prometheus"),
        KUBERNETES("Kubernetes"),
        DNS("DNS"),
        FILE_SD("file_sd");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public String label() {
            return label;
        }
    }

    public DiscoveryConfig {
        if (kind == Kind.PROMETHEUS) {
            var unused = LabelMatcher.parse(selector);
        }
        if (!namespace.matches("[a-z0-9-]{0,63}")) {
            throw new ConfigException("\"" + Text.line(namespace, 70) + "\" cannot be a namespace's name");
        }
        if (!port.matches("[a-z0-9-]{0,15}")) {
            throw new ConfigException("\"" + Text.line(port, 30) + "\" is neither a port's number nor its name");
        }
    }

    /**
     * @param where a URL, a name with its port, or a file
     * @param options gives the value of selector, namespace, port or detail
     */
    public static Target target(Kind kind, String where, Function<String, Optional<String>> options) {
        DiscoveryConfig config = new DiscoveryConfig(
                kind,
                options.apply("selector").orElse("").strip(),
                options.apply("namespace").orElse(kind == Kind.KUBERNETES ? "default" : ""),
                options.apply("port").orElse(""),
                Optional.of(where)
                        .filter(path -> kind == Kind.FILE_SD)
                        .map(path -> Path.of(path).toAbsolutePath().normalize()),
                options.apply("detail")
                        .map(text -> Quantities.whole(text, 1, 2000))
                        .orElse(USUAL_DETAIL));
        if (kind == Kind.FILE_SD) {
            return new Target(
                            Text.line(String.valueOf(config.file.orElseThrow().getFileName()), 80),
                            Optional.empty(),
                            Access.OPEN,
                            Target.Hardware.UNKNOWN)
                    .discovering(config);
        }
        Target server = Target.parse(
                kind == Kind.PROMETHEUS
                        ? where.replaceFirst("(?i)/(api/v1(/query(_range)?)?|graph|query|vmui)?/*(\\?.*)?$", "")
                        : where);
        String selected = config.selector.isEmpty() ? "" : "/" + Text.line(config.selector, 40);
        return server.named(kind.id() + " "
                        + (kind == Kind.KUBERNETES
                                ? config.namespace + selected
                                : server.server().shortName()))
                .discovering(config);
    }

    /** Such as {@code prometheus+http://host:9090?selector=job=vllm}; empty for what is a plain target. */
    static Optional<Target> parse(String typed) {
        Matcher match = TYPED.matcher(typed);
        if (!match.matches()) {
            return Optional.empty();
        }
        Kind kind = Spelling.choose(
                match.group(1).replaceFirst("(?i)k8s", "kubernetes"), "source", List.of(Kind.values()), Kind::id);
        String[] parts = match.group(2).split("\\?", 2);
        HttpUrl query = new HttpUrl.Builder()
                .scheme("http")
                .host("options")
                .encodedQuery(parts.length > 1 ? parts[1].replace("+", "%2B") : null)
                .build();
        query.queryParameterNames()
                .forEach(name -> Spelling.choose(
                        name, "option", List.of("selector", "namespace", "port", "detail"), Function.identity()));
        return Optional.of(target(kind, parts[0], name -> Optional.ofNullable(query.queryParameter(name))));
    }

    /** Those that differ from their defaults. */
    Map<String, String> options() {
        Map<String, String> options = new TreeMap<>(Map.of(
                "selector",
                selector,
                "namespace",
                namespace,
                "port",
                port,
                "detail",
                detail == USUAL_DETAIL ? "" : String.valueOf(detail)));
        options.values().removeIf(String::isEmpty);
        return options;
    }

    /** Reads back as the same. */
    String typed(Optional<Address> address) {
        String query = options().entrySet().stream()
                .map(option -> option.getKey() + "="
                        + URLEncoder.encode(option.getValue(), UTF_8).replace("+", "%20"))
                .collect(joining("&"));
        return kind.id() + "+"
                + file.map(Path::toString).orElseGet(() -> address.orElseThrow().url())
                + (query.isEmpty() ? "" : "?" + query);
    }

    /** The same server with the same credentials, read as a Prometheus. A name that the user gave is kept. */
    public static Target asPrometheus(Target plain) {
        Target prometheus = target(Kind.PROMETHEUS, plain.server().base().toString(), option -> Optional.empty())
                .withAccess(plain.access());
        return plain.name().equals(plain.server().shortName()) ? prometheus : prometheus.named(plain.name());
    }
}

package dev.kvetch.ui.screen.connect;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns what was typed into targets, and tests them. */
public record ConnectViewModel(Connection connection, Background background) {
    private static final String TENANT_HEADER = "X-Scope-OrgID";

    /** What the form for a Prometheus or for Kubernetes may ask. */
    enum Field {
        ADDRESS,
        SELECTOR,
        NAMESPACE,
        PORT,
        USER,
        SECRET,
        TENANT,
        PROXY
    }

    /** The targets that are being watched, which the sheet begins with. */
    List<Target> known() {
        return connection.is(Connection.Mode.LIVE) ? connection.site().get().targets() : List.of();
    }

    String knownProxy() {
        return known().stream()
                .findFirst()
                .flatMap(first -> first.access().proxy())
                .filter(Secret.Open.class::isInstance)
                .map(Secret::reveal)
                .orElse("");
    }

    /**
     * @param proxyChanged while it is false, a known target keeps its own proxy
     * @throws ConfigException naming the line that is wrong
     */
    List<Target> targets(String addresses, String key, Supplier<Optional<Secret>> proxy, boolean proxyChanged) {
        return TargetList.parse(addresses, known()).stream()
                .map(target -> withKey(target, key.strip()))
                .map(target -> !proxyChanged
                                && known().stream().anyMatch(old -> old.page().equals(target.page()))
                        ? target
                        : target.withAccess(target.access().withProxy(proxy.get())))
                .toList();
    }

    /**
     * @throws ConfigException saying what is wrong
     */
    static Target discovery(DiscoveryConfig.Kind kind, Map<Field, String> fields) {
        Function<Field, Optional<String>> given = field ->
                Optional.ofNullable(fields.get(field)).map(String::strip).filter(text -> !text.isEmpty());
        String address = given.apply(Field.ADDRESS).orElseThrow(() -> new ConfigException("give the address"));
        Target target = DiscoveryConfig.target(
                kind, address.replaceFirst("(?i)^(prometheus|kubernetes|k8s)\\+", ""), option -> switch (option) {
                    case "selector" -> given.apply(Field.SELECTOR);
                    case "namespace" -> given.apply(Field.NAMESPACE);
                    case "port" -> given.apply(Field.PORT);
                    default -> Optional.empty();
                });
        if (given.apply(Field.USER).isPresent() && given.apply(Field.SECRET).isEmpty()) {
            throw new ConfigException("give the password of that user");
        }
        if (!given.apply(Field.TENANT).orElse("").matches("[ -~]*")) {
            throw new ConfigException("a tenant's name has only ASCII letters, digits and punctuation");
        }
        Access login = given.apply(Field.SECRET)
                .map(secret -> Access.OPEN.withLogin(given.apply(Field.USER).orElse(""), new Secret.Asked(secret)))
                .orElse(target.access());
        Map<String, Secret> headers = given.apply(Field.TENANT)
                .map(tenant -> Map.<String, Secret>of(TENANT_HEADER, new Secret.Open(tenant)))
                .orElse(Map.of());
        return target.withAccess(new Access(
                login.user(),
                login.secret(),
                headers,
                Optional.empty(),
                Optional.empty(),
                given.apply(Field.PROXY).map(Tunnel::setting)));
    }

    /** The targets that are being watched, with this one in place of any that reads the same. */
    List<Target> with(Target added) {
        return Target.distinct(Stream.concat(
                        known().stream()
                                .filter(old -> !old.page().equals(added.page())
                                        && !(old.discovery().isPresent()
                                                && old.name().equals(added.name()))),
                        Stream.of(added))
                .toList());
    }

    /** The site with each target that has turned out to be a Prometheus read as one. Empty when there is none. */
    public static Optional<Site> recognised(Site site, Snapshot seen) {
        Set<String> stores = seen.targets().stream()
                .filter(ConnectViewModel::isPrometheus)
                .map(TargetStatus::name)
                .collect(Collectors.toSet());
        Predicate<Target> mistaken =
                target -> stores.contains(target.name()) && target.discovery().isEmpty();
        if (stores.isEmpty() || site.targets().stream().noneMatch(mistaken)) {
            return Optional.empty();
        }
        Map<String, Target> byName = new LinkedHashMap<>();
        // One that is already read as a Prometheus keeps its selector.
        site.targets().stream()
                .sorted(Comparator.comparing(mistaken::test))
                .map(target -> mistaken.test(target) ? DiscoveryConfig.asPrometheus(target) : target)
                .forEach(target -> byName.putIfAbsent(target.name(), target));
        return Optional.of(site.withTargets(Target.distinct(List.copyOf(byName.values()))));
    }

    static boolean isPrometheus(TargetStatus target) {
        return target.problem()
                .filter(problem -> problem.reason() == Problem.Reason.METRICS_STORE)
                .isPresent();
    }

    void find(Target discovery, Consumer<List<String>> onNames, Consumer<String> onFailure) {
        background.whenDone(connection.jobs().find(discovery), onNames, onFailure);
    }

    void inspect(Target target, Consumer<Inspection> onResult, Consumer<String> onFailure) {
        background.whenDone(connection.jobs().inspect(target), onResult, onFailure);
    }

    /** A key typed here also replaces one that was typed here before, which may have been wrong. */
    private static Target withKey(Target target, String key) {
        boolean open = target.access()
                .secret()
                .filter(secret -> !(secret instanceof Secret.Asked)
                        || !target.access().user().isEmpty())
                .isEmpty();
        return open && !key.isEmpty()
                ? target.withAccess(target.access().withLogin("", new Secret.Asked(key)))
                : target;
    }
}

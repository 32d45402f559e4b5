package dev.kvetch.ui.screen.connect;

import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Turns what was typed into targets, and tests them. */
public record ConnectViewModel(Connection connection, Background background) {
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

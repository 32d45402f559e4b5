package dev.kvetch.config.site;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The credentials, certificates and proxy for one target.
 *
 * @param user with a user, {@code secret} is the password for basic auth; without, it is a bearer token
 * @param authority a PEM file of certificate authorities to trust beside the system's
 * @param proxy its URL; when empty, the environment's variables decide
 */
public record Access(
        String user,
        Optional<Secret> secret,
        Map<String, Secret> headers,
        Optional<Path> authority,
        Optional<ClientCertificate> certificate,
        Optional<Secret> proxy) {
    public static final Access OPEN =
            new Access("", Optional.empty(), Map.of(), Optional.empty(), Optional.empty(), Optional.empty());

    /** PEM files; they may be one and the same. */
    public record ClientCertificate(Path certificate, Path key) {}

    public Access withLogin(String newUser, Secret newSecret) {
        return new Access(newUser, Optional.of(newSecret), headers, authority, certificate, proxy);
    }

    public Access withProxy(Optional<Secret> url) {
        return new Access(user, secret, headers, authority, certificate, url);
    }

    /** Fills in the secrets that have to be asked for. {@code ask} is told what is wanted, such as "password for ops". */
    public Access answered(UnaryOperator<String> ask) {
        Map<String, Secret> filled = new LinkedHashMap<>();
        Optional<Secret> login =
                secret.map(known -> answered(known, user.isEmpty() ? "API key" : "password of " + user, ask));
        headers.forEach((name, value) -> filled.put(name, answered(value, "header " + name, ask)));
        return new Access(user, login, Collections.unmodifiableMap(filled), authority, certificate, proxy);
    }

    /** What {@link #answered} would ask for. */
    public List<String> questions() {
        List<String> questions = new ArrayList<>();
        answered(what -> {
            questions.add(what);
            return "";
        });
        return questions;
    }

    private static Secret answered(Secret secret, String what, UnaryOperator<String> ask) {
        return secret instanceof Secret.Asked asked && asked.value().isEmpty()
                ? new Secret.Asked(ask.apply(what))
                : secret;
    }
}

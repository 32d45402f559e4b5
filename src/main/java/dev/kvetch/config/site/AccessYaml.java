package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.text.Text;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Credentials, and the places of secrets and files, as a site file gives them for a target or a receiver. */
final class AccessYaml {
    static final List<String> KEYS = List.of("token", "user", "password", "headers", "ca", "cert", "key", "proxy");

    private static final String ASK = "ask";

    private AccessYaml() {}

    static Access access(Yaml yaml, Path folder) {
        String user = yaml.text("user", "");
        if (yaml.get(user.isEmpty() ? "password" : "token").isPresent()) {
            throw yaml.mistake("give either \"token\", or \"user\" with \"password\"");
        }
        Map<String, Secret> headers = new LinkedHashMap<>();
        for (Yaml.Entry header : yaml.entries("headers")) {
            String name = header.key().text();
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+")) {
                throw header.key().mistake("\"" + Text.line(name, 60) + "\" cannot be a header's name");
            }
            Yaml value = header.value();
            boolean open = !value.isMap() && !value.text().equalsIgnoreCase(ASK) && !SiteFile.suggestsSecret(name);
            headers.put(name, open ? new Secret.Open(value.text()) : secret(value, folder));
        }
        Optional<Path> certificate = yaml.get("cert", text -> path(text, folder));
        Optional<Path> key = yaml.get("key", text -> path(text, folder));
        if (key.isPresent() && certificate.isEmpty()) {
            throw yaml.require("key")
                    .mistake(
                            "\"key\" is the private key of a client certificate, and needs \"cert\"; an API key is \"token\"");
        }
        return new Access(
                user,
                user.isEmpty()
                        ? yaml.get("token").map(token -> secret(token, folder))
                        : Optional.of(secret(yaml.require("password"), folder)),
                Collections.unmodifiableMap(headers),
                yaml.get("ca", text -> path(text, folder)),
                certificate.map(file -> new Access.ClientCertificate(file, key.orElse(file))),
                proxy(yaml, folder));
    }

    static Optional<Secret> proxy(Yaml yaml, Path folder) {
        return yaml.get("proxy").map(url -> url.isMap() ? secret(url, folder) : url.as(Tunnel::setting));
    }

    /** The error does not quote the value, which is probably the secret itself. */
    static Secret secret(Yaml yaml, Path folder) {
        if (!yaml.isMap() && yaml.text().equalsIgnoreCase(ASK)) {
            return new Secret.Asked("");
        }
        if (!yaml.isMap() || yaml.keys("env", "file").entries().size() != 1) {
            throw yaml.mistake("a site must not hold a secret; write {env: NAME}, {file: PATH} or ask");
        }
        return yaml.get("env")
                .<Secret>map(name -> new Secret.FromEnvironment(name.text()))
                .orElseGet(() -> new Secret.FromFile(yaml.require("file").as(text -> path(text, folder))));
    }

    static Path path(String text, Path folder) {
        try {
            return (text.startsWith("~/")
                            ? Path.of(System.getProperty("user.home"), text.substring(2))
                            : folder.resolve(text))
                    .normalize();
        } catch (InvalidPathException wrong) {
            throw new ConfigException("this is not a path: " + wrong.getReason(), wrong);
        }
    }

    static Object written(Secret secret, Path folder) {
        if (secret instanceof Secret.FromEnvironment environment) {
            return Map.of("env", environment.variable());
        }
        if (secret instanceof Secret.FromFile file) {
            return Map.of("file", written(file.file(), folder));
        }
        return secret instanceof Secret.Open open ? open.value() : ASK;
    }

    /** Relative when it lies beside the site, so that the folder can be carried to another machine. */
    static String written(Path file, Path folder) {
        Path absolute = file.toAbsolutePath().normalize();
        return (absolute.startsWith(folder.normalize()) ? folder.normalize().relativize(absolute) : absolute)
                .toString();
    }

    static void put(Map<String, Object> yaml, String key, Object value) {
        if (!List.of("", List.of(), Map.of()).contains(value)) {
            yaml.put(key, value);
        }
    }

    /** A URL may stand in the file itself. */
    static Secret url(Yaml yaml, Path folder) {
        return yaml.isMap() ? secret(yaml, folder) : yaml.as(Site::parseWebhook);
    }

    static void write(Access access, Map<String, Object> yaml, Path folder) {
        access.proxy().ifPresent(proxy -> yaml.put("proxy", written(proxy, folder)));
        put(yaml, "user", access.user());
        access.secret()
                .ifPresent(secret -> yaml.put(access.user().isEmpty() ? "token" : "password", written(secret, folder)));
        Map<String, Object> headers = new LinkedHashMap<>();
        access.headers().forEach((name, value) -> headers.put(name, written(value, folder)));
        put(yaml, "headers", headers);
        access.authority().ifPresent(file -> yaml.put("ca", written(file, folder)));
        access.certificate().ifPresent(client -> {
            yaml.put("cert", written(client.certificate(), folder));
            yaml.put("key", written(client.key(), folder));
        });
    }
}

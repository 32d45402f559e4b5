package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Credentials for targets that are typed on the command line. A key is never a flag's value, which `ps` would show. */
final class AccessOptions {
    @Option(
            names = "--api-key-env",
            paramLabel = "NAME",
            description = "Send the key in this environment variable to the typed targets.")
    @Nullable
    String keyVariable;

    @Option(names = "--api-key-file", paramLabel = "FILE", description = "The same, from a file.")
    @Nullable
    Path keyFile;

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "Also trust the certificate authorities in this PEM file.")
    @Nullable
    Path authority;

    @Option(
            names = "--header",
            paramLabel = "NAME=VALUE",
            description = "Send this header too, such as a tenant's name. Not for secrets.")
    Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--proxy",
            paramLabel = "URL",
            description = "socks5://HOST:PORT (ssh -D), http://HOST:PORT or none (default: the usual variables).")
    @Nullable
    String proxy;

    Optional<Secret> proxy() {
        return Flags.parse("--proxy", proxy, Tunnel::setting);
    }

    Target target(String typed) {
        return applyTo(Target.parse(typed));
    }

    Target applyTo(Target target) {
        Access given = target.access();
        Map<String, Secret> open = new LinkedHashMap<>();
        headers.forEach((name, value) -> {
            if (!name.matches("[\\w-]+") || SiteFile.suggestsSecret(name)) {
                throw new ConfigException(
                        "--header takes a plain name and no secret, which other users could see; use --api-key-env, or headers in a site");
            }
            open.put(name, new Secret.Open(value));
        });
        Access access = new Access(
                given.user(), given.secret(), open, Optional.ofNullable(authority), given.certificate(), proxy());
        if (keyVariable != null && keyFile != null) {
            throw new ConfigException("give --api-key-env or --api-key-file, not both");
        }
        if (keyVariable != null && !keyVariable.matches("[A-Z_][A-Z0-9_]*") && System.getenv(keyVariable) == null) {
            throw new ConfigException("--api-key-env takes the name of a variable that is set, and not the key itself");
        }
        Secret key = null;
        if (keyVariable != null) {
            key = new Secret.FromEnvironment(keyVariable);
        } else if (keyFile != null) {
            key = new Secret.FromFile(keyFile);
        }
        if (key != null) {
            key.reveal();
        }
        return target.withAccess(key == null ? access : access.withLogin("", key));
    }
}

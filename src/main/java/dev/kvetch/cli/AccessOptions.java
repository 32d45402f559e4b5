package dev.kvetch.cli;

import dev.kvetch.profile.Access;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Secret;
import dev.kvetch.profile.Target;
import java.nio.file.Path;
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

    Target target(String typed) {
        Target target = Target.parse(typed);
        Access given = target.access();
        Access access = new Access(
                given.user(), given.secret(), given.headers(), Optional.ofNullable(authority), given.certificate());
        if (keyVariable != null && keyFile != null) {
            throw new ConfigException("give --api-key-env or --api-key-file, not both");
        }
        if (keyVariable != null && !keyVariable.matches("[A-Z_][A-Z0-9_]*") && System.getenv(keyVariable) == null) {
            throw new ConfigException("--api-key-env takes the name of a variable that is set, and not the key itself");
        }
        Secret key = keyVariable != null
                ? new Secret.FromEnvironment(keyVariable)
                : keyFile != null ? new Secret.FromFile(keyFile) : null;
        if (key != null) {
            key.reveal();
        }
        return target.withAccess(key == null ? access : access.withLogin("", key));
    }
}

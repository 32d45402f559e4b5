package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A credential, or the place where it is kept. It is read at each use, so that a rotated one is picked up. */
public sealed interface Secret {
    /** @throws ConfigException when it is not where it should be */
    String reveal();

    record FromEnvironment(String variable) implements Secret {
        @Override
        public String reveal() {
            String value = System.getenv(variable);
            if (value == null || value.isBlank()) {
                throw new ConfigException("the environment variable " + variable + " is not set");
            }
            return value.strip();
        }
    }

    record FromFile(Path file) implements Secret {
        private static final int LONGEST = 64 * 1024;

        @Override
        public String reveal() {
            try (InputStream in = Files.newInputStream(file)) {
                String value = Text.decode(in.readNBytes(LONGEST)).strip();
                if (value.isEmpty()) {
                    throw new ConfigException(file + " is empty");
                }
                return value;
            } catch (IOException unreadable) {
                throw new ConfigException(
                        "cannot read " + file + ": " + ConfigException.reason(unreadable), unreadable);
            }
        }
    }

    /** Typed by the user and kept in memory only. {@code value} is empty until they have been asked. */
    record Asked(String value) implements Secret {
        @Override
        public String reveal() {
            if (value.isEmpty()) {
                throw new ConfigException("the credential has not been entered");
            }
            return value;
        }

        @Override
        public String toString() {
            return "Asked[hidden]";
        }
    }

    /** A header's value that is no secret, such as a tenant's name, and may stand in a site file. */
    record Open(String value) implements Secret {
        @Override
        public String reveal() {
            return value;
        }
    }
}

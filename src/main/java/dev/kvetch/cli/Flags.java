package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses a flag's value, and names the flag when it is wrong. */
final class Flags {
    private Flags() {}

    static <T> Optional<T> parse(String flag, @Nullable String value, Function<String, T> parser) {
        try {
            return Optional.ofNullable(value).map(parser);
        } catch (ConfigException wrong) {
            throw new ConfigException(flag + ": " + wrong.getMessage(), wrong);
        }
    }

    static Optional<Duration> duration(String flag, @Nullable String value) {
        return parse(flag, value, text -> Quantities.duration(text, Duration.ofMillis(1), Duration.ofDays(366)));
    }

    static int whole(String flag, @Nullable String value, int most, int otherwise) {
        return parse(flag, value, text -> Quantities.whole(text, 1, most)).orElse(otherwise);
    }
}

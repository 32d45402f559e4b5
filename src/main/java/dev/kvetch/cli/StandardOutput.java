package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Optional;

/** Remembers why the output could not be written, which a {@link PrintWriter} does not tell. */
final class StandardOutput extends FilterOutputStream {
    private volatile Optional<IOException> failure = Optional.empty();

    StandardOutput(OutputStream out) {
        super(out);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        try {
            out.write(bytes, from, length);
        } catch (IOException unwritable) {
            failure = Optional.of(unwritable);
            throw unwritable;
        }
    }

    /** Empty also when the reader has closed its pipe, as {@code head} does, which is no fault. */
    Optional<String> fault() {
        return failure.map(ConfigException::reason)
                .filter(reason -> !reason.toLowerCase(Locale.ROOT).contains("pipe"));
    }
}

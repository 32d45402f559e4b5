package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.logging.FileHandler;
import java.util.logging.LogRecord;
import java.util.stream.Stream;

/** Where an unexpected error goes: a line to the terminal, and its stack to a rotating log. Thread-safe. */
final class ErrorLog {
    private static final int BYTES_PER_FILE = 1_000_000;
    private static final int FILES = 3;
    private static final int MOST_CAUSES = 8;

    /** An error that repeats at every scrape would fill the log. */
    private static final Duration QUIET = Duration.ofMinutes(10);

    private final Home home;
    private final PrintWriter terminal;
    private final Map<String, Long> lastTold = new HashMap<>();

    ErrorLog(Home home, PrintWriter terminal) {
        this.home = home;
        this.terminal = terminal;
    }

    static Path newestLog(Home home) {
        return home.data().resolve("logs").resolve("kvetch-0.log");
    }

    /** @return what was said; empty when the same was said lately */
    synchronized String report(Throwable fault) {
        String place = Arrays.stream(fault.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.kvetch"))
                .findFirst()
                .map(frame -> " at " + frame)
                .orElse("");
        String what = fault.getClass().getSimpleName() + place;
        long now = System.nanoTime();
        lastTold.values().removeIf(then -> now - then > QUIET.toNanos());
        if (lastTold.putIfAbsent(what, now) != null) {
            return "";
        }
        String told = "unexpected error: " + what + ". " + log(fault);
        terminal.println("kvetch: " + told);
        terminal.flush();
        return told;
    }

    /** The file is held only while it is written, so that several Kvetches share it. */
    private String log(Throwable fault) {
        Path file = newestLog(home);
        try {
            Path folder = Files.createDirectories(requireNonNull(file.getParent()));
            FileHandler handler = new FileHandler(
                    folder.toString().replace("%", "%%") + "/kvetch-%g.log", BYTES_PER_FILE, FILES, true);
            handler.setEncoding("UTF-8");
            handler.setFormatter(new java.util.logging.Formatter() {
                @Override
                public String format(LogRecord entry) {
                    return entry.getInstant() + " " + entry.getMessage() + "\n";
                }
            });
            handler.publish(new LogRecord(
                    java.util.logging.Level.SEVERE,
                    new Version().getVersion()[0] + ", Java " + Runtime.version() + ", thread "
                            + Thread.currentThread().getName() + stack(fault)));
            handler.close();
            return "Its details are in " + file;
        } catch (IOException unwritable) {
            return "It could not be logged in " + file + ": " + ConfigException.reason(unwritable);
        }
    }

    /** Without the messages: a library's can quote a header, a URL or a prompt. */
    private static String stack(Throwable fault) {
        return Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .map(one -> "\n" + one.getClass().getName()
                        + Arrays.stream(one.getStackTrace())
                                .map(frame -> "\n    at " + frame)
                                .collect(joining()))
                .collect(joining());
    }
}

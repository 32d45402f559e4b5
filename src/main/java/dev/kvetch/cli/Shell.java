package dev.kvetch.cli;

import dev.kvetch.config.file.Home;
import java.io.PrintWriter;

/**
 * What a command runs in.
 *
 * @param interactive whether a person is at a terminal, so that it can be redrawn and secrets asked for
 */
record Shell(PrintWriter out, PrintWriter err, Home home, boolean interactive, Faults faults) {
    Shell(PrintWriter out, PrintWriter err, Home home, boolean interactive) {
        this(out, err, home, interactive, new Faults(home, err));
    }

    void say(String text) {
        out.println(text);
        out.flush();
    }

    void warn(String text) {
        err.println("kvetch: " + text);
        err.flush();
    }
}

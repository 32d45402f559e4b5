package dev.kvetch.cli;

import dev.kvetch.config.file.Home;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.shell.Console;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.Optional;

/** What a command runs in. */
final class Shell {
    private final PrintWriter out;
    private final PrintWriter err;
    private final Home home;
    private final boolean interactive;
    private final ErrorLog faults;
    private final Times localTimes = new Times(ZoneId.systemDefault());
    private boolean utc;

    Shell(PrintWriter out, PrintWriter err, Home home, boolean interactive) {
        this.out = out;
        this.err = err;
        this.home = home;
        this.interactive = interactive;
        this.faults = new ErrorLog(home, err);
    }

    PrintWriter out() {
        return out;
    }

    PrintWriter err() {
        return err;
    }

    Home home() {
        return home;
    }

    /** Whether a person is at a terminal, so that it can be redrawn and secrets asked for. */
    boolean interactive() {
        return interactive;
    }

    ErrorLog faults() {
        return faults;
    }

    /** Called while the arguments are parsed, before any command runs. */
    void useUtc(boolean wanted) {
        utc |= wanted;
    }

    Times times() {
        return utc ? Times.UTC : localTimes;
    }

    Console.Options windowOptions(boolean keepsHistory, boolean wall) {
        return new Console.Options(keepsHistory, wall, localTimes, utc, Optional.empty());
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

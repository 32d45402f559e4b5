package dev.kvetch.cli;

import dev.kvetch.model.text.Text;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Prints Kvetch's own log on stderr while it is open. Libraries stay silent, since their messages can quote a secret. */
final class DebugLog extends Handler {
    private static final int LONGEST_LINE = 2000;

    /** Kept, because the logging system holds loggers only weakly. */
    private final Logger kvetch = Logger.getLogger("dev.kvetch");

    private final Shell shell;

    private DebugLog(Shell shell) {
        this.shell = shell;
    }

    static DebugLog open(Shell shell, String command) {
        DebugLog log = new DebugLog(shell);
        log.kvetch.setLevel(Level.FINE);
        log.kvetch.addHandler(log);
        log.kvetch.fine(new Version().getVersion()[0] + " on Java " + Runtime.version() + " runs " + command
                + ", with its data in " + shell.home().data());
        return log;
    }

    @Override
    public void publish(LogRecord entry) {
        shell.warn(shell.times().iso(entry.getMillis()) + " " + Text.line(entry.getMessage(), LONGEST_LINE));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        kvetch.removeHandler(this);
        kvetch.setLevel(null);
    }
}

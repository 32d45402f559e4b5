package dev.kvetch.cli;

import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Lets the tests of other packages run a command. */
public final class InProcess {
    public record Output(int status, String out, String err) {}

    private InProcess() {}

    public static Output run(Path home, List<String> arguments) {
        Run run = Run.in(new Home(home), arguments.toArray(String[]::new));
        return new Output(run.status(), run.out(), run.err());
    }

    /**
     * Reads a command's output as {@code grep -m1} would: the pipe closes after the first page that is wanted, which
     * ends {@code watch}. The result holds that page alone, or the last one if none was wanted.
     */
    public static Output runUntil(Path home, List<String> arguments, Predicate<String> wanted) {
        Pipe pipe = new Pipe(wanted);
        StringWriter err = new StringWriter();
        Shell shell = new Shell(new PrintWriter(pipe), new PrintWriter(err), new Home(home), false);
        int status = Main.run(shell, arguments.toArray(String[]::new));
        return new Output(status, pipe.page(), err.toString());
    }

    /** A page is what was written between two flushes. */
    private static final class Pipe extends Writer {
        private final Predicate<String> wanted;
        private final StringBuilder pending = new StringBuilder();
        private String page = "";
        private boolean closed;

        Pipe(Predicate<String> wanted) {
            this.wanted = wanted;
        }

        synchronized String page() {
            return page;
        }

        @Override
        public synchronized void write(char[] text, int from, int length) {
            pending.append(text, from, length);
        }

        @Override
        public synchronized void flush() throws IOException {
            if (!closed && !pending.isEmpty()) {
                page = pending.toString();
                closed = wanted.test(page);
            }
            pending.setLength(0);
            if (closed) {
                throw new IOException("Broken pipe");
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
        }
    }
}

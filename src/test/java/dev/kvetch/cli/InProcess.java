package dev.kvetch.cli;

import dev.kvetch.config.file.Home;
import java.nio.file.Path;
import java.util.List;

/** Lets the tests of other packages run a command. */
public final class InProcess {
    public record Output(int status, String out, String err) {}

    private InProcess() {}

    public static Output run(Path home, List<String> arguments) {
        Run run = Run.in(new Home(home), arguments.toArray(String[]::new));
        return new Output(run.status(), run.out(), run.err());
    }
}

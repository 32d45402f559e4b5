package dev.kvetch.cli;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.sim.Scenario;
import java.util.Iterator;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh. Use: source <(kvetch completion)",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class)
final class CompletionCommand implements Runnable {
    private final Shell shell;

    @Spec
    CommandSpec spec;

    CompletionCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void run() {
        shell.say(picocli.AutoComplete.bash("kvetch", spec.root().commandLine()));
    }

    static final class Scenarios implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Scenario.files(Home.fromEnvironment()).stream()
                    .map(Home.Resource::id)
                    .iterator();
        }
    }

    static final class Slos implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Profiles.load(Home.fromEnvironment()).slos().stream()
                    .map(Slo::id)
                    .iterator();
        }
    }

    static final class Levels implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.of(Severity.WARNING, Severity.CRITICAL)
                    .map(Severity::id)
                    .iterator();
        }
    }
}

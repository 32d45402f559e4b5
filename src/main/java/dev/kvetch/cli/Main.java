package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.text.Text;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

/** Does not extend {@code Application}: JavaFX must be startable from the class path, and only when it is needed. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // For the simulator's server. Otherwise Nagle's algorithm holds each token back for up to 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        StandardOutput out = new StandardOutput(new FileOutputStream(FileDescriptor.out));
        Shell shell = new Shell(
                writer(out), writer(new FileOutputStream(FileDescriptor.err)), Home.fromEnvironment(), atTerminal());
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, fault) -> shell.faults().report(fault));
        System.exit(checked(run(shell, args), shell, out));
    }

    /** A command whose output was lost has not done its job. */
    static int checked(int status, Shell shell, StandardOutput out) {
        shell.out().flush();
        out.fault().ifPresent(reason -> shell.warn("cannot write the output: " + reason));
        return out.fault().isPresent() ? Math.max(1, status) : status;
    }

    static int run(Shell shell, String... args) {
        ConsoleCommand root = new ConsoleCommand(shell);
        CommandLine line = new CommandLine(root);
        subcommands(shell, args.length == 0 ? "" : args[0]).forEach(line::addSubcommand);
        return line.setOut(shell.out())
                .setErr(shell.err())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setExecutionStrategy(
                        parsed -> root.debug ? runLogged(parsed, shell) : new CommandLine.RunLast().execute(parsed))
                .setParameterExceptionHandler((wrong, given) -> {
                    shell.warn(Text.line(String.valueOf(wrong.getMessage()), 300));
                    shell.warn("see " + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help");
                    return 2;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    boolean known = failure instanceof ConfigException
                            || failure instanceof CommandFailure
                            || failure instanceof IOException;
                    if (known) {
                        shell.warn(String.valueOf(failure.getMessage()));
                    } else {
                        shell.faults().report(failure);
                    }
                    return failure instanceof ConfigException ? 2 : 1;
                })
                .execute(args);
    }

    /** Reading every command's options takes a tenth of a second, so a command that needs no other is given alone. */
    private static List<Object> subcommands(Shell shell, String wanted) {
        List<Object> all = List.of(
                new DemoCommand(shell),
                new TrainCommand(shell),
                new WatchCommand(shell),
                new ServeCommand(shell),
                new AckCommand(shell),
                new SilenceCommand(shell),
                new NoteCommand(shell),
                new TestPageCommand(shell),
                new InspectCommand(shell),
                new ProbeCommand(shell),
                new SweepCommand(shell),
                new JudgeCommand(shell),
                new CompareCommand(shell),
                new PlanCommand(shell),
                new ReviewCommand(shell),
                new DiagnoseCommand(shell),
                new ReplayCommand(shell),
                new ReportCommand(shell),
                new ExportCommand(shell),
                new SimulateCommand(shell),
                new DoctorCommand(shell),
                new CompletionCommand(shell),
                new CommandLine.HelpCommand());
        return all.stream()
                .filter(command ->
                        !(command instanceof CompletionCommand || command instanceof CommandLine.HelpCommand))
                .filter(command -> command.getClass()
                        .getAnnotation(CommandLine.Command.class)
                        .name()
                        .equals(wanted))
                .findFirst()
                .map(List::of)
                .orElse(all);
    }

    /** The arguments are not logged, since a URL or a header among them can hold a secret. */
    private static int runLogged(CommandLine.ParseResult parsed, Shell shell) {
        DebugLog log = DebugLog.open(
                shell,
                parsed.hasSubcommand() ? parsed.subcommand().commandSpec().name() : "the console");
        try {
            return new CommandLine.RunLast().execute(parsed);
        } finally {
            log.close();
        }
    }

    /** From Java 22 there is a console even behind a pipe, and it has to be asked. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean atTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (Runtime.version().feature() < 22
                            || Boolean.TRUE.equals(
                                    Console.class.getMethod("isTerminal").invoke(console)));
        } catch (ReflectiveOperationException unknown) {
            return false;
        }
    }

    static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, UTF_8)), true);
    }
}

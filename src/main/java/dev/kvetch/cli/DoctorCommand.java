package dev.kvetch.cli;

import dev.kvetch.present.json.DoctorJson;
import dev.kvetch.present.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Check the display, the folders, the site and each target. With none given, the last site's.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class DoctorCommand implements Callable<Integer> {
    private final Shell shell;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    SiteOptions options = new SiteOptions();

    DoctorCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        List<DoctorChecks.Result> results = new DoctorChecks(shell).run(options);
        boolean failed = results.stream().anyMatch(result -> result.state() == DoctorChecks.State.FAIL);
        if (json) {
            shell.say(Json.line(new DoctorJson(
                    !failed,
                    results.stream()
                            .map(result -> new DoctorJson.Check(
                                    result.check(), result.state().name().toLowerCase(Locale.ROOT), result.detail()))
                            .toList())));
        } else {
            int width = results.stream()
                    .mapToInt(result -> result.check().length())
                    .max()
                    .orElse(1);
            results.forEach(result -> shell.say(String.format(
                    Locale.ROOT,
                    "%-4s  %-" + width + "s  %s",
                    result.state() == DoctorChecks.State.OK ? "ok" : result.state(),
                    result.check(),
                    result.detail())));
        }
        return failed ? 1 : 0;
    }
}

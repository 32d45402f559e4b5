package dev.kvetch.cli;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.model.status.Review;
import dev.kvetch.present.document.CapacityReports;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.ReviewJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "review",
        description = "Sum a day, a week or a month up by model: SLO attainment, error budget, cost, and each change.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ReviewCommand implements Callable<Integer> {
    private final Shell shell;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write a report in .html, .md, .csv or .json. May be repeated.")
    List<Path> outputs = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PastOptions past = new PastOptions();

    ReviewCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        outputs.forEach(file -> ExportFile.check(file, CapacityReports.REVIEW_ENDINGS));
        Review review = past.ask(
                shell,
                site -> site.slo().longestPeriod(),
                (history, span) -> history.review(span, past.isOpen(), new Progress(shell, "Reading history")));
        if (review.models().isEmpty()) {
            throw new CommandFailure(
                    "no engine gave metrics from " + shell.times().span(review.span()));
        }
        shell.say(
                json
                        ? Json.line(ReviewJson.of(review))
                        : CapacityReports.of(review, CapacityReports.TERMINAL, shell.times()));
        outputs.forEach(file -> AtomicFile.write(
                file,
                CapacityReports.of(review, ExportFile.check(file, CapacityReports.REVIEW_ENDINGS), shell.times())));
        return 0;
    }
}

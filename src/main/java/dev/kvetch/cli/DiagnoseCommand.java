package dev.kvetch.cli;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.IncidentPlainText;
import dev.kvetch.present.json.DiagnosisJson;
import dev.kvetch.present.json.Json;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.run.Replay;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diagnose",
        description = "Run a recording, or a span of a Prometheus, through the pipeline at full speed.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class DiagnoseCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    ReplayOptions source = new ReplayOptions();

    @Mixin
    SpanOptions span = new SpanOptions();

    @Option(names = "--json", description = "Print the incidents as JSON.")
    boolean json;

    @Mixin
    FailOn failOn = new FailOn();

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    DiagnoseCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Profiles profiles = Profiles.load(shell.home());
        ToIntFunction<List<Incident>> status = failOn.status();
        Pipeline pipeline = new Pipeline(profiles, analysis.site(profiles), false);
        source.refuseSpanOfRecording(span);
        pipeline.keepAllIncidents();
        Replay.Run run =
                Replay.run(source.resolve(span, analysis, profiles, shell), pipeline, analysis.overrides(profiles));
        Snapshot end = pipeline.snapshot(run.span().to());
        List<String> warnings = run.warnings();
        warnings.forEach(shell::warn);
        List<Incident> incidents = pipeline.review();
        if (json) {
            shell.say(Json.line(DiagnosisJson.of(incidents, end, warnings)));
        } else {
            shell.say(Text.count(end.scrapes(), "scrape") + " from "
                    + shell.times().date(run.span().from() + 1) + " over "
                    + Unit.SECONDS.format(run.span().length().toMillis() / 1000.0) + ": "
                    + (incidents.isEmpty() ? "no incident" : Text.count(incidents.size(), "incident")) + ".");
            incidents.forEach(incident -> shell.say("\n" + IncidentPlainText.of(incident, true, shell.times())));
        }
        return status.applyAsInt(incidents);
    }
}

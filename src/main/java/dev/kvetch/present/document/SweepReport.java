package dev.kvetch.present.document;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SweepJson;
import dev.kvetch.present.view.Document;
import dev.kvetch.present.view.SweepCharts;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A sweep as a file, in the format that its name asks for. */
public final class SweepReport {
    public static final List<String> ENDINGS = List.of("html", "json", "csv");

    private SweepReport() {}

    /** @param ending one of {@link #ENDINGS} */
    public static String of(Capacity run, Optional<Capacity> earlier, String ending, Times times) {
        return switch (ending) {
            case "json" -> Json.document(SweepJson.of(run));
            case "csv" -> SweepText.csv(run);
            default -> html(run, earlier, times);
        };
    }

    private static String html(Capacity capacity, Optional<Capacity> earlier, Times times) {
        SweepRun run = capacity.run();
        List<SweepText.Fact> facts = SweepText.facts(capacity);
        Document page = new Html("Capacity of " + run.target(), Aliases.NONE)
                .aside("Kvetch capacity report · " + times.date(run.started()))
                .heading(1, capacity.headline(), capacity.conclusive() ? Health.FINE : Health.WARNING);
        if (!capacity.conclusive()) {
            page.paragraph("The figures below were measured, but are not reliable enough to plan with.");
        }
        page.tiles(facts.stream()
                        .map(fact -> List.of(fact.name(), fact.value()))
                        .toList())
                .list(SweepText.remarks(capacity))
                .charts(SweepCharts.of(capacity, earlier.map(Capacity::run)))
                .aside("A hollow point is outside the SLO.");
        earlier.ifPresent(before -> page.section("Against the other run")
                .table(SweepText.comparison(before, capacity, times), 1)
                .list(SweepText.caveats(before, capacity, times)));
        page.section("Steps")
                .table(SweepText.steps(capacity), 2)
                .aside("Running, Waiting, KV and Hits are the engine's own figures.");
        String model = run.model().isEmpty() ? "" : ", model " + run.model();
        List<List<String>> method = new ArrayList<>(List.of(
                List.of("Term", "Meaning"),
                List.of("Target", run.target() + model),
                List.of("Workload", run.workload()),
                List.of("SLO", run.sloInWords()),
                List.of(
                        "Load",
                        (run.kind() == LoadKind.RATE
                                        ? "Requests arrived at random times at a fixed mean rate, whether or not earlier ones had ended."
                                        : "A fixed number of requests was kept in flight.")
                                + run.steps().stream()
                                        .findFirst()
                                        .map(step -> " Each step was measured for "
                                                + Unit.SECONDS.format(step.seconds()) + " after its warm-up. ")
                                        .orElse(" ")
                                + run.ending()),
                List.of(
                        "Latency",
                        "Counted from when a request was due to be sent, so that a slow server cannot hide its queue."),
                List.of("Goodput", "Requests a second that succeeded and met every limit.")));
        facts.stream().limit(facts.size() - 1L).forEach(fact -> method.add(List.of(fact.name(), fact.meaning())));
        return page.section("Method").table(method, 2).finish();
    }
}

package dev.kvetch.present.document;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.view.Document;
import dev.kvetch.present.view.SweepCharts;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A sweep as a page that can be signed. */
public final class SweepReport {
    private SweepReport() {}

    public static String html(Capacity capacity, Optional<Capacity> earlier, Times times) {
        SweepRun run = capacity.run();
        String name = run.terms().name();
        String title = name.isEmpty() ? "Capacity of " + run.target() : name;
        Document page = new Html(title, Aliases.NONE)
                .aside("Kvetch capacity report · " + (name.isEmpty() ? "" : name + " · ") + times.date(run.started()))
                .heading(1, SweepText.lead(capacity), capacity.health());
        if (!capacity.conclusive()) {
            page.paragraph("The figures below were measured, but are not reliable enough to plan with.");
        }
        List<List<String>> tiles = SweepText.facts(capacity).stream()
                .map(fact -> List.of(fact.name(), fact.value()))
                .toList();
        page.tiles(tiles.subList(0, tiles.size() / 2))
                .tiles(tiles.subList(tiles.size() / 2, tiles.size()))
                .list(SweepText.remarks(capacity))
                .section("What was tested")
                .table(
                        Stream.concat(
                                        Stream.of(List.of("Item", "Value")),
                                        SweepTables.particulars(capacity, times).stream())
                                .toList(),
                        2)
                .charts(SweepCharts.of(capacity, earlier.map(Capacity::run)))
                .aside("A hollow point is outside the SLO.");
        earlier.map(before -> new SweepComparison(before, capacity, times))
                .ifPresent(both -> page.section("Against the other run")
                        .paragraph(String.join(" ", both.summary()))
                        .list(both.changes())
                        .table(both.figures(), 1)
                        .list(both.caveats()));
        page.section("Steps")
                .table(SweepTables.steps(capacity), 2)
                .section("Lengths delivered, and the engine")
                .table(SweepTables.work(run), 1)
                .aside("Lengths are means. Running, Waiting, KV and Hits are the engine's own figures.")
                .section("Method")
                .table(method(capacity), 2);
        if (capacity.acceptance().isPresent()) {
            page.section("Sign-off")
                    .table(
                            List.of(
                                    List.of("Role", "Name, date and signature"),
                                    List.of("Tested by", run.terms().by()),
                                    List.of("Accepted by", "")),
                            2);
        }
        return page.finish();
    }

    private static List<List<String>> method(Capacity capacity) {
        SweepRun run = capacity.run();
        String load = switch (run.kind()) {
            case CONCURRENCY -> "A fixed number of requests was kept in flight.";
            case RATE ->
                "Requests arrived at random times at a fixed mean rate, whether or not earlier ones had ended.";
            case SPEED ->
                "Requests arrived at the trace's own times, played faster or slower. Each step began at the trace's start, so a faster one covers more of it.";
        };
        List<List<String>> method = new ArrayList<>(List.of(
                List.of("Term", "Meaning"),
                List.of(
                        "Load",
                        load
                                + run.steps().stream()
                                        .findFirst()
                                        .map(step -> " Each step was measured for "
                                                + Unit.SECONDS.format(step.seconds()) + " after its warm-up. ")
                                        .orElse(" ")
                                + (run.runUnder().isEmpty()
                                        ? run.ending()
                                        : "The steps were chosen under another SLO, and judged again afterwards.")),
                List.of(
                        "Latency",
                        "Counted from when a request was due to be sent, so that a slow server cannot hide its queue."),
                List.of("Goodput", "Requests a second that succeeded and met every limit.")));
        SweepText.facts(capacity).forEach(fact -> method.add(List.of(fact.name(), fact.meaning())));
        return method;
    }
}

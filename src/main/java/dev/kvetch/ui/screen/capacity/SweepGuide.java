package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.WhyNoData;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What stands in for a sweep until there is one: what it will answer, what is predicted without it, and where it would hurt least. */
final class SweepGuide {
    private static final int MOST_POOLS = 6;
    private static final Guide.Part ANSWERS = new Guide.Topics(
            "",
            2,
            List.of(
                    Guide.Topic.of(
                            "What does it send?",
                            "Requests like those in the form, in steps. The load doubles from step to step, unless you list the steps, and then closes in on the limit."),
                    Guide.Topic.of(
                            "Where does it saturate?",
                            "Each step is a point on the saturation curve. At the knee, more load brings longer waits and hardly more tokens."),
                    Guide.Topic.of(
                            "What fits inside the SLO?",
                            "The highest load that met the form's limits, and what holds the engine back there, as far as its metrics show."),
                    Guide.Topic.of(
                            "Did a change help?",
                            "Runs can be compared with each other, or judged again by another SLO or price with no more load.")));
    private static final Guide.Part KINDS = new Guide.Topics(
            "What to step through",
            3,
            Stream.of(LoadKind.values())
                    .map(kind -> Guide.Topic.of(Text.capitalised(kind.label()), meaning(kind)))
                    .toList());

    private SweepGuide() {}

    static void fill(Guide guide, Snapshot snapshot) {
        guide.say(
                "How much load can it take?",
                "A sweep sends real load, so run it on a replica that has no other traffic. Nothing is sent until you confirm.",
                List.of());
        List<Guide.Topic> predicted = snapshot.pools().stream()
                .limit(MOST_POOLS)
                .map(pool -> Guide.Topic.of(
                        pool.name(),
                        snapshot.troubleOf(pool).isPresent()
                                ? "It is in an incident."
                                : HeadroomWording.sentence(pool)))
                .toList();
        guide.show(List.of(
                ANSWERS,
                new Guide.Topics(
                        "Predicted from ordinary traffic, which a sweep can check",
                        1,
                        predicted.isEmpty()
                                ? List.of(Guide.Topic.of("No prediction", "Nothing has been learnt yet."))
                                : predicted),
                WhyNoData.replicas(
                        "The replicas, with the fewest running requests first",
                        Census.of(snapshot.replicas()).replicas().stream()
                                .sorted(Comparator.comparingDouble(
                                        one -> one.readings().get(Kpi.RUNNING).figure()))
                                .toList()),
                KINDS));
    }

    private static String meaning(LoadKind kind) {
        return switch (kind) {
            case CONCURRENCY ->
                "A fixed number of requests is kept in flight. A slow server is sent less, so its queue cannot run away.";
            case RATE -> "Requests arrive at a set rate, however slow the server is, as they do from users.";
            case SPEED ->
                "A trace is replayed by its own times, faster at each step. It keeps the bursts of real traffic.";
        };
    }
}

package dev.kvetch.present.view;

import static dev.kvetch.present.wording.ReviewWording.known;
import static dev.kvetch.present.wording.ReviewWording.percent;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One model's part of a review in words, for the terminal, a report and the window. Each table has its titles first, and
 * is empty when it has no other row.
 *
 * @param tiles each a name and its figure
 * @param incidents a row for each of the review's incidents, in their order, and then one for all other times
 * @param notes what is missing from the figures, and why
 */
public record ModelReviewView(
        String headline,
        Health health,
        List<List<String>> tiles,
        List<List<String>> objectives,
        List<List<String>> incidents,
        List<List<String>> changes,
        List<String> notes,
        List<Chart> charts) {
    private static final int MOST_INCIDENTS = 20;

    /** With fewer requests on either side of a change, its figures are chance. */
    private static final int LEAST_COMPARED_REQUESTS = 20;

    /** A load that differs by more would move the latencies by itself. */
    private static final double OTHER_LOAD_FACTOR = 1.25;

    public static ModelReviewView of(ModelReview model, Times times) {
        ModelReview.Spending spent = model.spending();
        return new ModelReviewView(
                ReviewWording.headline(model),
                ReviewWording.tone(model),
                List.of(
                        List.of("Requests", known(Unit.COUNT, model.requests())),
                        List.of("Failed or refused", ReviewWording.failed(model)),
                        List.of("GPU-hours", known(Unit.COUNT, spent.gpuHours())),
                        List.of("Cost", known(Unit.MONEY, spent.cost())),
                        List.of("Per million tokens", known(Unit.MONEY, spent.costPerMillionTokens())),
                        List.of("Idle GPU-hours", ReviewWording.idle(spent, Unit.COUNT, spent.idleGpuHours())),
                        List.of("Cost of idling", ReviewWording.idle(spent, Unit.MONEY, spent.idleCost()))),
                table(
                        List.of("Objective", "Result", "Target", "Inside the limit", "Error budget"),
                        model.objectives().stream().map(ModelReviewView::objective)),
                incidents(model, times),
                table(
                        List.of(
                                "Change",
                                "When",
                                "Inside the limit",
                                "Mean TTFT",
                                "Mean ITL",
                                "Requests/s each",
                                "Per million"),
                        model.changes().stream().map(change -> change(change, model, times))),
                notes(model, times),
                ReviewCharts.of(model, times));
    }

    void writeTo(Document page, int level) {
        page.heading(level, headline, health).tiles(tiles);
        if (!objectives.isEmpty()) {
            page.table(objectives, 2);
        }
        page.charts(charts.stream().filter(chart -> !chart.lines().isEmpty()).toList());
        if (!incidents.isEmpty()) {
            page.heading(3, "What spent the error budget", Health.FINE).table(incidents, 2);
        }
        if (!changes.isEmpty()) {
            page.heading(3, "Before and after each change", Health.FINE).table(changes, 2);
        }
        if (!notes.isEmpty()) {
            page.list(notes);
        }
    }

    private static List<List<String>> table(List<String> titles, Stream<List<String>> rows) {
        List<List<String>> all = Stream.concat(Stream.of(titles), rows).toList();
        return all.size() > 1 ? all : List.of();
    }

    private static List<String> objective(ModelReview.Objective objective) {
        String result = switch (objective.health()) {
            case FINE -> "Met";
            case UNKNOWN ->
                objective
                        .attained()
                        .missing()
                        .map(why -> "Unknown: " + why.hint())
                        .orElse("Too close to tell");
            default -> "Missed";
        };
        return List.of(
                objective.kpi().shortLabel() + " ≤ " + Unit.SECONDS.format(objective.limit()),
                result,
                percent(objective.target()),
                ReviewWording.attained(objective),
                ReviewWording.budget(objective));
    }

    private static List<List<String>> incidents(ModelReview model, Times times) {
        List<Integer> measured = IntStream.range(0, model.objectives().size())
                .filter(i -> model.objectives().get(i).attained().known())
                .boxed()
                .toList();
        List<ModelReview.Harm> listed =
                model.incidents().stream().limit(MOST_INCIDENTS).toList();
        BiFunction<List<String>, IntToDoubleFunction, Stream<String>> row = (lead, missed) -> Stream.concat(
                lead.stream(),
                measured.stream()
                        .map(i -> ReviewWording.spent(Math.max(0, missed.applyAsDouble(i))
                                / model.objectives().get(i).budget())));
        Stream<List<String>> rows = listed.stream()
                .map(harm -> row.apply(
                                List.of(
                                        IncidentWording.title(harm.incident()),
                                        times.date(harm.span().from()),
                                        IncidentWording.duration(
                                                harm.span().length().toSeconds()),
                                        count(harm.failed())),
                                harm.missed()::get)
                        .toList());
        int unlisted = model.incidents().size() - listed.size();
        double failedOtherwise = model.failed()
                - listed.stream()
                        .mapToDouble(ModelReview.Harm::failed)
                        .filter(Double::isFinite)
                        .sum();
        List<String> rest = row.apply(
                        List.of(
                                "All other times"
                                        + (unlisted > 0 ? ", with " + Text.count(unlisted, "smaller incident") : ""),
                                "",
                                "",
                                count(Math.max(0, failedOtherwise))),
                        i -> Math.rint(model.objectives().get(i).missed()
                                - listed.stream()
                                        .mapToDouble(harm -> harm.missed().get(i))
                                        .sum()))
                .toList();
        return table(
                Stream.concat(
                                Stream.of("Incident", "Opened", "Lasted", "Failed"),
                                measured.stream()
                                        .map(i ->
                                                model.objectives().get(i).kpi().shortLabel() + " budget"))
                        .toList(),
                listed.isEmpty() ? Stream.empty() : Stream.concat(rows, Stream.of(rest)));
    }

    private static List<String> change(ModelReview.Comparison change, ModelReview model, Times times) {
        Event first = change.events().get(0);
        long others = change.events().stream().map(Event::text).distinct().count() - 1;
        String where = change.replicas().size() == 1
                ? change.replicas().get(0)
                : Text.count(change.replicas().size(), "replica");
        String more = others > 0 ? ", and " + others + " more" : "";
        String what = Text.line(first.signed(), 140) + more + (change.replicas().isEmpty() ? "" : ", on " + where);
        int worst = model.worst().map(model.objectives()::indexOf).orElse(-1);
        BiFunction<ToDoubleFunction<ModelReview.Figures>, DoubleFunction<String>, String> pair = (figure, format) -> {
            Function<ModelReview.Figures, String> side =
                    its -> isComparable(its) && Double.isFinite(figure.applyAsDouble(its))
                            ? format.apply(figure.applyAsDouble(its))
                            : "–";
            return side.apply(change.before()) + " → " + side.apply(change.after());
        };
        String star = loadDiffers(change) ? " *" : "";
        return List.of(
                what,
                times.date(first.time()),
                pair.apply(side -> worst < 0 ? Double.NaN : side.attained().get(worst), ReviewWording::percent),
                pair.apply(ModelReview.Figures::ttft, Unit.SECONDS::format),
                pair.apply(ModelReview.Figures::tokenTime, Unit.SECONDS::format),
                pair.apply(ModelReview.Figures::rate, Unit.COUNT::format) + star,
                pair.apply(ModelReview.Figures::costPerMillionTokens, Unit.MONEY::format));
    }

    private static String count(double number) {
        return Double.isNaN(number) ? "–" : Unit.COUNT.format(number);
    }

    private static boolean isComparable(ModelReview.Figures side) {
        return !(side.requests() < LEAST_COMPARED_REQUESTS);
    }

    private static boolean loadDiffers(ModelReview.Comparison change) {
        return isComparable(change.before())
                && isComparable(change.after())
                && DoubleStream.of(
                                change.after().rate() / change.before().rate(),
                                change.after().promptTokens() / change.before().promptTokens())
                        .anyMatch(ratio -> Math.abs(Math.log(ratio)) > Math.log(OTHER_LOAD_FACTOR));
    }

    private static List<String> notes(ModelReview model, Times times) {
        List<String> notes = new ArrayList<>();
        ReviewWording.gaps(model.coverage(), model.span(), times).ifPresent(notes::add);
        if (model.replicas() > 1 && model.unwatchedSeconds() > 0) {
            notes.add(
                    "Its replicas gave no data for " + Unit.SECONDS.format(model.unwatchedSeconds())
                            + " in all, while they were down, restarting or out of reach. Neither their requests nor their GPUs are counted for that time.");
        }
        if (model.incidents().stream()
                .anyMatch(harm -> harm.incident().cause() == Cause.STALL
                        || harm.incident().cause() == Cause.UNREACHABLE)) {
            notes.add(
                    "An engine counts only the requests that it answers. Those that a stall or an outage lost are missing, so the shares are too good.");
        }
        if (model.staged()) {
            notes.add(
                    "Requests pass a router or a prefill node first. TTFT is that of the slowest stage, so users waited at least as long.");
        }
        if (model.spending().uncounted() > 0) {
            notes.add("The GPUs of " + Text.count(model.spending().uncounted(), "replica")
                    + " are not known. Watch a GPU exporter, or set gpu-count in the site.");
        } else if (Double.isNaN(model.spending().cost())) {
            notes.add("Some of its cards have no price. Set gpu-price or card-prices in the site.");
        }
        if (!model.changes().isEmpty()) {
            notes.add("A change is compared over up to an hour on either side"
                    + model.worst()
                            .map(worst -> ", by the " + worst.kpi().shortLabel() + " limit")
                            .orElse("") + "."
                    + (model.changes().stream().anyMatch(ModelReviewView::loadDiffers)
                            ? " Where a * stands, the rate or the prompts differed too, so the change alone may not explain the figures."
                            : ""));
        }
        return List.copyOf(notes);
    }
}

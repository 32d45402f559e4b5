package dev.kvetch.present.view;

import static dev.kvetch.present.wording.HeadroomWording.rate;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.Prediction.Caveat;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.present.wording.IncidentWording;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A prediction in words, for the terminal, a report and the window.
 *
 * @param question the load that was asked about
 * @param figures each a name, a value and its interval; none when there is no answer
 * @param notes what the answer rests on, the weightiest first
 */
public record PlanView(
        String headline,
        Health health,
        String question,
        List<List<String>> figures,
        List<String> notes,
        List<Chart> charts) {
    public static PlanView of(Prediction answer) {
        Estimate most = answer.limits().sloRate();
        if (!most.known()) {
            return new PlanView(
                    "The data cannot answer for " + answer.pool().name(),
                    Health.UNKNOWN,
                    Text.sentence(most.missing().orElseThrow().hint()),
                    List.of(),
                    List.of(),
                    List.of());
        }
        return new PlanView(
                qualified(headline(answer), answer),
                health(answer),
                question(answer),
                figures(answer),
                notes(answer),
                PlanCharts.of(answer));
    }

    public void writeTo(Document page) {
        page.heading(2, headline, health).paragraph(question);
        if (!figures.isEmpty()) {
            page.table(
                            Stream.concat(Stream.of(List.of("", "Predicted", "90% interval")), figures.stream())
                                    .toList(),
                            1)
                    .charts(charts)
                    .list(notes);
        }
    }

    /** Unknown where the interval allows either answer. */
    private static Health health(Prediction answer) {
        Estimate most = answer.limits().sloRate();
        if (answer.rate() > most.high() || most.high() == 0) {
            return answer.caveats().contains(Caveat.OVERLOADED) ? Health.CRITICAL : Health.WARNING;
        }
        boolean holds =
                Stream.of(Caveat.FAULTY, Caveat.PEAK_TOO_HIGH, Caveat.UNEVEN).noneMatch(answer.caveats()::contains);
        return answer.rate() > 0 && answer.rate() <= most.low() && holds ? Health.FINE : Health.UNKNOWN;
    }

    /** The headline is all that some will read, so it says where the pool is not as the model takes it to be. */
    private static String qualified(String headline, Prediction answer) {
        if (answer.caveats().contains(Caveat.FAULTY)) {
            return "Without the fault of " + faulty(answer) + ": " + Character.toLowerCase(headline.charAt(0))
                    + headline.substring(1);
        }
        if (answer.caveats().contains(Caveat.PEAK_TOO_HIGH)) {
            return "The load of the busiest minute, " + rate(answer.pool().peak())
                    + " requests a second, is more than fits inside the "
                    + answer.pool().slo().name() + " SLO";
        }
        return answer.caveats().contains(Caveat.UNEVEN)
                        && answer.rate() <= answer.limits().sloRate().low()
                ? headline + ", but only if the replicas get even shares"
                : headline;
    }

    private static String faulty(Prediction answer) {
        return IncidentWording.names(
                answer.pool().faulty().stream().sorted(Text.NAME_ORDER).toList());
    }

    private static String headline(Prediction answer) {
        Estimate most = answer.limits().sloRate();
        String slo = "the " + answer.pool().slo().name() + " SLO";
        boolean capUnknown = answer.caveats().contains(Caveat.CAP_UNKNOWN);
        String needs = answer.replicasNeeded().stream()
                .mapToObj(count -> ": it needs " + (capUnknown ? "at least " : "about ") + Text.count(count, "replica"))
                .findFirst()
                .orElse("");
        if (most.value() == 0) {
            return "No load fits inside " + slo + ": " + HeadroomWording.alone(answer.limits());
        }
        if (!(answer.rate() > 0)) {
            return (capUnknown ? "At least " + rate(most.low()) : "About " + rate(most.value()))
                    + " requests a second fit inside " + slo;
        }
        if (answer.rate() > most.high()) {
            return (answer.caveats().contains(Caveat.OVERLOADED)
                            ? "This load is more than can be served"
                            : "This load breaks " + slo)
                    + needs;
        }
        if (answer.rate() <= most.low()) {
            double room = (capUnknown ? most.low() : most.value()) / answer.rate() - 1;
            return "This load fits inside " + slo + ", with room for " + (capUnknown ? "at least " : "about ")
                    + HeadroomWording.percent(room) + " more";
        }
        if (capUnknown && answer.rate() <= most.value() && answer.limits().limit() == Bottleneck.Kind.UNKNOWN) {
            return "Whether this load fits inside " + slo + " depends on the batch cap, which is not known";
        }
        return "This load is too near the limit of " + slo + " to be sure, and "
                + (answer.rate() <= most.value() ? "probably fits" : "probably breaks it");
    }

    private static String question(Prediction answer) {
        String requests = answer.rate() > 0 ? rate(answer.rate()) + " requests a second" : "requests";
        return answer.pool().name() + " on " + Text.count(answer.replicas(), "replica") + ": "
                + requests + ", each with "
                + Math.round(answer.promptTokens()) + " prompt and "
                + Text.count(Math.round(answer.outputTokens()), "output token") + " on average"
                + (answer.hitRate() >= 0.005
                        ? ". " + Unit.RATIO.format(answer.hitRate()) + " of the prompt tokens hit the prefix cache."
                        : ".");
    }

    private static List<List<String>> figures(Prediction answer) {
        Limits limits = answer.limits();
        boolean capUnknown = answer.caveats().contains(Caveat.CAP_UNKNOWN);
        return List.of(
                most("Most inside the SLO", limits.sloRate(), capUnknown),
                most("Most at all", limits.maxRate(), capUnknown),
                replicas(answer, capUnknown),
                figure("TTFT p95", answer.ttft().p95(), Unit.SECONDS),
                figure("TTFT mean", answer.ttft().mean(), Unit.SECONDS),
                figure("ITL p95", answer.itl().p95(), Unit.SECONDS),
                figure("ITL mean", answer.itl().mean(), Unit.SECONDS));
    }

    /** A figure that rests on an assumed batch cap could be several times too high, so the low end stands in its place. */
    private static List<String> most(String name, Estimate rate, boolean capUnknown) {
        return capUnknown
                ? List.of(
                        name, "≥ " + Unit.PER_SECOND.format(rate.low()), "up to " + Unit.PER_SECOND.format(rate.high()))
                : figure(name, rate, Unit.PER_SECOND);
    }

    private static List<String> replicas(Prediction answer, boolean capUnknown) {
        int needed = answer.replicasNeeded().orElse(0);
        int sure = answer.replicasToBeSure().orElse(0);
        if (needed == 0) {
            return List.of("Replicas needed", "–", "–");
        }
        if (capUnknown && sure > needed) {
            return List.of("Replicas needed", needed + " to " + sure, "cap not known");
        }
        return List.of(
                "Replicas needed", String.valueOf(needed), sure > 0 ? sure + " to be sure" : "no number is sure");
    }

    private static List<String> figure(String name, Estimate estimate, Unit unit) {
        return List.of(
                name,
                estimate.known() ? unit.format(estimate.value()) : "–",
                HeadroomWording.bounds(estimate, unit::format));
    }

    private static List<String> notes(Prediction answer) {
        ReplicaModel learnt = answer.pool().learnt().orElseThrow();
        List<String> notes = new ArrayList<>();
        notes.add(limit(answer));
        answer.caveats().forEach(caveat -> notes.add(caveat(caveat, answer, learnt)));
        if (answer.pool().unread() > 0) {
            notes.add("Only a summary is read of " + Text.count(answer.pool().unread(), "further replica")
                    + " of this model. Those that are read in full are the worst, and the figures are theirs alone.");
        }
        notes.add("The cost of a step was learnt from " + Unit.SECONDS.format(learnt.seconds())
                + " of traffic, added up over the replicas. No load was sent.");
        return List.copyOf(notes);
    }

    private static String limit(Prediction answer) {
        String first = answer.limits()
                .breaksFirst()
                .map(kpi -> kpi.shortLabel() + " leaves the SLO first. ")
                .orElse("");
        BatchCap cap = answer.cap().orElseThrow();
        return first
                + switch (answer.limits().limit()) {
                    case BATCH_LIMIT ->
                        "The highest rate is limited by the batch cap of " + cap.requests()
                                + (cap.source() == BatchCap.Source.SEEN
                                        ? ", at which requests were seen to wait."
                                        : ".");
                    case KV_CACHE ->
                        "The highest rate is limited by the KV cache of "
                                + Unit.COUNT.format(
                                        answer.pool().learnt().orElseThrow().kvTokens()) + " tokens.";
                    case PREFILL -> "The highest rate is limited by prefill, so a larger batch would add little.";
                    default -> "The highest rate is limited by the batch cap that is assumed.";
                };
    }

    private static String caveat(Caveat caveat, Prediction answer, ReplicaModel learnt) {
        return switch (caveat) {
            case OVERLOADED ->
                "The queue would grow for as long as this load lasts."
                        + (answer.ttft().mean().known() ? " The latencies are those of its first minutes." : "");
            case FAULTY ->
                "Kvetch has found a fault in " + faulty(answer)
                        + ". The figures were learnt from the time without it, and do not hold while it lasts.";
            case PEAK_TOO_HIGH ->
                "The latencies are for " + rate(answer.rate()) + " requests a second. Ask with a rate of "
                        + rate(answer.pool().peak()) + " for those of the busiest minute.";
            case CAP_UNKNOWN ->
                "The engine does not report its batch cap, and the traffic has not shown it. It is at least  "
                        + learnt.cap().requests()
                        + ", which the low end of each rate assumes. The latencies and the high end assume "
                        + learnt.cap().assumed(learnt.ranks()) + ". "
                        + "State it as max-batch in the site, or in the question, for a firm answer.";
            case KV_UNKNOWN -> "The engine does not report the size of its KV cache, so it is taken never to fill.";
            case LARGER_BATCH ->
                "About " + Unit.COUNT.format(answer.batch())
                        + " requests would run at once on a replica, and the cost of a step was measured up to about "
                        + Unit.COUNT.format(learnt.seenBatch() * learnt.ranks())
                        + ". The intervals are wider for that.";
            case OTHER_LENGTHS ->
                !learnt.mix().hasLengths()
                        ? "The engine does not tell the lengths of its requests, so a usual spread around those given is assumed."
                        : "The requests that were seen had "
                                + Math.round(learnt.mix().promptTokens()) + " prompt and "
                                + Math.round(learnt.mix().output().mean()) + " output tokens, with a hit rate of "
                                + Unit.RATIO.format(learnt.mix().cachedShare())
                                + ". The intervals are wider for the difference.";
            case ADDED_TOKENS_MISS ->
                "The added prompt tokens are taken to miss the prefix cache. Give a hit rate if they would not.";
            case BURSTY -> "The arrivals come in bursts, and the figures allow for bursts like those that were seen.";
            case UNEVEN -> "The replicas get uneven shares of the traffic, and the figures assume even ones.";
        };
    }
}

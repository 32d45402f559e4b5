package dev.kvetch.ui.screen.probe;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.present.document.ProbeText;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the banner says of a run. */
record Judgement(Health health, String headline, String detail) {
    /** A limit of the SLO, and the figure that the probes gave at its percentile. */
    record Check(Slo.Limit limit, double figure, int samples) {
        static List<Check> of(ProbeRun.Side side, Slo slo) {
            return slo.limits().stream()
                    .flatMap(limit -> Measure.of(limit.kpi())
                            .map(side::over)
                            .filter(values -> values.count() > 0)
                            .map(values -> new Check(limit, values.at(limit.percentile()), values.count()))
                            .stream())
                    .sorted(Comparator.comparing(Check::health).reversed())
                    .toList();
        }

        Health health() {
            return limit.judge(figure);
        }

        /** Such as "TTFT p95". One request has no percentiles. */
        String name() {
            return limit.kpi().shortLabel() + (samples > 1 ? " " + limit.percentileLabel() : "");
        }

        String words() {
            return name() + " is " + ProbeText.time(figure) + ", against a limit of " + ProbeText.time(limit.first());
        }
    }

    /** A pair answers its own question first. The SLO is held against the side that is shown. */
    static Judgement of(ProbeRun run, ProbeRun.Side side, Slo slo) {
        ProbeFinding finding = run.finding();
        boolean single = finding.pairing() == Pairing.NONE;
        String detail = Stream.concat(
                        Stream.of(finding.detail()),
                        side.results().stream()
                                .flatMap(result -> result.warnings().stream())
                                .distinct()
                                .filter(warning -> single && !warning.equals(ProbeResult.BUFFERED))
                                .map(ProbeResult::explain))
                .collect(joining(" "))
                .strip();
        if (run.results().stream().anyMatch(result -> !result.ok() && !result.stopped())) {
            return new Judgement(Health.CRITICAL, finding.sentence(), detail);
        }
        List<Check> checks = isJudged(side) ? Check.of(side, slo) : List.of();
        List<Check> broken =
                checks.stream().filter(check -> check.health().abnormal()).toList();
        boolean confirmed = finding.outcome() == ProbeFinding.Outcome.CONFIRMED;
        boolean stopped = run.results().stream().anyMatch(ProbeResult::stopped);
        if (broken.isEmpty()) {
            boolean inside = !checks.isEmpty() && !stopped;
            boolean fine = single ? inside : finding.outcome() == ProbeFinding.Outcome.CLEARED;
            Health otherwise = fine ? Health.FINE : Health.UNKNOWN;
            String headline = finding.sentence() + (single && inside && !confirmed ? ", inside the SLO" : "");
            return new Judgement(confirmed ? Health.WARNING : otherwise, headline, detail);
        }
        Health health = broken.get(0).health();
        String breach = side.target() + " misses the SLO: " + broken.get(0).words();
        String further =
                broken.stream().skip(1).map(check -> check.words() + ". ").collect(joining());
        return single && !confirmed && !stopped
                ? new Judgement(health, breach, further + finding.sentence() + ". " + detail)
                : new Judgement(health, finding.sentence(), (detail + " " + breach + ". " + further).strip());
    }

    /** A side against the SLO, in a few words. */
    static String brief(ProbeRun.Side side, Slo slo) {
        return Check.of(side, slo).stream()
                .filter(check -> isJudged(side))
                .findFirst()
                .filter(worst -> worst.health().abnormal() || side.failed() == 0)
                .map(worst -> worst.health().abnormal() ? "misses " + worst.name() : "inside")
                .orElse("–");
    }

    /** A huge prompt is slow by design. */
    private static boolean isJudged(ProbeRun.Side side) {
        return side.role() != ProbeRun.Role.HUGE_PROMPT;
    }
}

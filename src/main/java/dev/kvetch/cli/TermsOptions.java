package dev.kvetch.cli;

import dev.kvetch.config.site.TermsText;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepTerms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a sweep is judged by and signed with. */
final class TermsOptions {
    @Option(
            names = "--ttft",
            paramLabel = "LIMIT",
            description = "Replaces the SLO's limit: 500ms, p99=2s, p50=200ms,p99=2s or none.")
    @Nullable
    String ttft;

    @Option(names = "--itl", paramLabel = "LIMIT", description = "The same, for the gaps between tokens.")
    @Nullable
    String itl;

    @Option(names = "--tpot", paramLabel = "LIMIT", description = "The same, for the time per output token.")
    @Nullable
    String tpot;

    @Option(names = "--e2e", paramLabel = "LIMIT", description = "The same, for the whole request.")
    @Nullable
    String e2e;

    @Option(
            names = "--require",
            paramLabel = "RATE",
            description = "Such as 12/s. Exit with 1 unless it is shown to carry this inside the SLO.")
    @Nullable
    String required;

    @Option(names = "--gpus", paramLabel = "N", description = "How many GPUs serve it, for the cost.")
    @Nullable
    String gpus;

    @Option(names = "--name", paramLabel = "TEXT", description = "The report's name.")
    @Nullable
    String name;

    @Option(names = "--by", paramLabel = "NAME", description = "Who ran it (default: the user who started the sweep).")
    @Nullable
    String by;

    @Option(
            names = "--setting",
            paramLabel = "NAME=VALUE",
            description = "For the report, what the engine does not tell, such as GPU=L40S. May be repeated.")
    List<String> stated = new ArrayList<>();

    /** Whatever no flag names stays as it is. */
    SweepTerms over(SweepTerms terms) {
        Slo slo = limited(terms.slo(), Measure.TTFT, ttft);
        slo = limited(slo, Measure.ITL, itl);
        slo = limited(slo, Measure.TPOT, tpot);
        slo = limited(slo, Measure.E2E, e2e);
        Map<String, String> facts = new TreeMap<>(terms.stated());
        Flags.parse("--setting", "", unused -> TermsText.stated(stated)).ifPresent(facts::putAll);
        return new SweepTerms(
                Flags.parse("--name", name, TermsText::name).orElse(terms.name()),
                Flags.parse("--by", by, TermsText::name).orElse(terms.by()),
                slo,
                terms.gpuPrice(),
                Flags.parse("--gpus", gpus, TermsText::gpus)
                        .map(OptionalDouble::of)
                        .orElse(terms.gpus()),
                Flags.parse("--require", required, TermsText::required)
                        .map(OptionalDouble::of)
                        .orElse(terms.required()),
                Collections.unmodifiableMap(facts));
    }

    private static Slo limited(Slo slo, Measure measure, @Nullable String given) {
        return Flags.parse("--" + measure.id(), given, text -> TermsText.withLimits(slo, measure, text))
                .orElse(slo);
    }
}

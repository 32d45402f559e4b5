package dev.kvetch.cli;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Prices;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how figures are worked out and judged. They override the site's own settings. */
final class AnalysisOptions {
    @Option(
            names = "--site",
            paramLabel = "FILE",
            description = "A saved site: its targets, credentials, SLO and price.")
    @Nullable
    Path siteFile;

    @Option(
            names = "--window",
            paramLabel = "TIME",
            description = "The span that rates and percentiles cover (default 30s).")
    @Nullable
    String window;

    @Option(
            names = "--slo",
            completionCandidates = CompletionCommand.Slos.class,
            paramLabel = "NAME",
            description = "chat (default), code-completion, rag, batch, or your own.")
    @Nullable
    String slo;

    @Option(names = "--gpu-price", paramLabel = "PRICE", description = "The price of one GPU for one hour.")
    @Nullable
    String gpuPrice;

    @Option(
            names = "--percentiles",
            paramLabel = "METHOD",
            description = "fitted (default), or linear as in Prometheus.")
    @Nullable
    String percentiles;

    Site site(Profiles profiles) {
        return applyTo(siteFile == null ? Site.of(List.of(), profiles) : SiteFile.read(siteFile, profiles), profiles);
    }

    Site applyTo(Site site, Profiles profiles) {
        return site.withTiming(
                        site.interval(),
                        Flags.parse("--window", window, Site::parseWindow).orElse(site.window()))
                .withSloAndPrice(Flags.parse("--slo", slo, profiles::slo).orElse(site.slo()), site.gpuPrice())
                .withPrices(Flags.parse("--gpu-price", gpuPrice, Quantities::money)
                        .map(price -> Prices.NONE.withUsual(OptionalDouble.of(price)))
                        .orElse(site.prices()))
                .withPercentiles(Flags.parse("--percentiles", percentiles, Site::parsePercentiles)
                        .orElse(site.percentiles()));
    }

    /** For a recording, which brings its own settings. A site file takes their place, and a flag overrides both. */
    UnaryOperator<Site> overrides(Profiles profiles) {
        Site given = site(profiles);
        return recorded -> siteFile == null
                ? applyTo(recorded, profiles)
                : given.withTargets(Stream.concat(
                                given.targets().stream()
                                        .filter(own -> own.discovery().isEmpty()),
                                recorded.targets().stream()
                                        .filter(target ->
                                                given.target(target.name()).isEmpty()))
                        .toList());
    }
}

package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.profile.CanaryPlan;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Secret;
import dev.kvetch.profile.Site;
import dev.kvetch.profile.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The targets to watch, and how. */
final class SiteOptions {
    @Parameters(
            paramLabel = "TARGET",
            description = "An engine or a GPU exporter: gpu-3:8000, a URL, name=URL, or nvidia-smi.")
    List<String> targets = new ArrayList<>();

    @Option(names = "--interval", paramLabel = "TIME", description = "The time between scrapes (default 1s).")
    @Nullable
    String interval;

    @Option(names = "--webhook", paramLabel = "URL", description = "POST each new incident there as JSON.")
    @Nullable
    String webhook;

    @Option(
            names = "--canary",
            description = "Probe each typed target every 10 s, for TTFT and ITL where it gives none.")
    boolean canary;

    @Option(
            names = "--canary-budget",
            paramLabel = "TOKENS",
            description = "What each canary may spend in an hour (default 20000).")
    @Nullable
    String canaryBudget;

    @Option(names = "--no-history", description = "Neither read nor write history.")
    boolean noHistory;

    @Mixin
    TermOptions terms = new TermOptions();

    @Mixin
    AccessOptions access = new AccessOptions();

    Site site(Profiles profiles) {
        return applyTo(terms.site(profiles), profiles);
    }

    Site applyTo(Site base, Profiles profiles) {
        Site site = terms.applyTo(base, profiles);
        Optional<CanaryPlan> plan = Flags.parse("--canary-budget", canaryBudget, CanaryPlan::parseBudget)
                .map(budget -> new CanaryPlan(CanaryPlan.USUAL.every(), budget, ""))
                .or(() -> Optional.of(CanaryPlan.USUAL).filter(usual -> canary));
        Optional<Secret> hook = Flags.parse("--webhook", webhook, Site::parseWebhook);
        return site.withWebhook(hook.or(site::webhook))
                .withTargets(Stream.concat(
                                site.targets().stream(),
                                targets.stream().map(access::target).map(target -> target.withCanary(plan)))
                        .toList())
                .withTiming(
                        Flags.parse("--interval", interval, Site::parseInterval).orElse(site.interval()),
                        site.window());
    }

    /** Asks at the terminal for the secrets that the site says to ask for. */
    static Target answered(Target target, Shell shell) {
        return target.withAccess(target.access().answered(what -> {
            if (!shell.interactive()) {
                throw new ConfigException(
                        target.name() + ": the " + what
                                + " has to be asked for, and there is no terminal; name an environment variable or a file for it in the site");
            }
            char[] typed = requireNonNull(System.console()).readPassword("%s: %s: ", target.name(), what);
            return typed == null ? "" : new String(typed);
        }));
    }
}

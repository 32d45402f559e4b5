package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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

    @Mixin
    PagingOptions paging = new PagingOptions();

    @Option(
            names = "--heartbeat",
            paramLabel = "URL",
            description = "Call this dead-man's switch each minute while Kvetch watches.")
    @Nullable
    String heartbeat;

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
    PrometheusOptions prometheus = new PrometheusOptions();

    @Option(
            names = "--kubernetes",
            paramLabel = "URL",
            description = "Find pods through kubectl proxy, usually at 127.0.0.1:8001.")
    @Nullable
    String kubernetes;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Their namespace (default: default).")
    @Nullable
    String namespace;

    @Option(
            names = "--pod-port",
            paramLabel = "PORT",
            description = "Their port, by number or name (default: as each pod says).")
    @Nullable
    String podPort;

    @Option(names = "--dns", paramLabel = "NAME:PORT", description = "Watch every address of this name.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--file-sd",
            paramLabel = "FILE",
            description = "Watch the targets in this Prometheus file_sd file, and follow its changes.")
    List<String> files = new ArrayList<>();

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    @Mixin
    AccessOptions access = new AccessOptions();

    Site site(Profiles profiles) {
        return applyTo(analysis.site(profiles), profiles);
    }

    /** For a command that has nothing to do without a target, and must not find a secret missing only when a page is due. */
    Site toWatch(Profiles profiles) {
        Site site = site(profiles);
        if (site.targets().isEmpty()) {
            throw new ConfigException(
                    "name a target to watch, such as gpu-3:8000, a site with --site, or a Prometheus with --prometheus");
        }
        site.paging().check();
        return site;
    }

    Site applyTo(Site base, Profiles profiles) {
        Site site = analysis.applyTo(base, profiles);
        Optional<CanaryPlan> plan = Flags.parse("--canary-budget", canaryBudget, CanaryPlan::parseBudget)
                .map(budget -> new CanaryPlan(CanaryPlan.USUAL.every(), budget, ""))
                .or(() -> Optional.of(CanaryPlan.USUAL).filter(usual -> canary));
        Optional<Paging.Heartbeat> beat = Flags.parse("--heartbeat", heartbeat, Receiver::parseUrl)
                .map(url -> new Paging.Heartbeat(url, Paging.Heartbeat.USUAL))
                .or(site.paging()::heartbeat);
        return paging.applyTo(site.withPaging(site.paging().withHeartbeat(beat)))
                .withTargets(Stream.of(
                                site.targets().stream()
                                        .map(target -> target.withAccess(target.access()
                                                .withProxy(access.proxy().or(target.access()::proxy)))),
                                targets.stream().map(access::target).map(target -> target.withCanary(plan)),
                                finders())
                        .flatMap(Function.identity())
                        .toList())
                .withTiming(
                        Flags.parse("--interval", interval, Site::parseInterval).orElse(site.interval()),
                        site.window());
    }

    private Stream<Target> finders() {
        if (kubernetes == null
                && (namespace != null || podPort != null || (prometheus.selector != null && prometheus.url == null))) {
            throw new ConfigException(
                    "--selector goes with --prometheus or --kubernetes, and --namespace and --pod-port with --kubernetes");
        }
        if (kubernetes != null && prometheus.url != null && prometheus.selector != null) {
            throw new ConfigException(
                    "--selector cannot serve both; type one of them as a target, such as kubernetes+127.0.0.1:8001?selector=app=vllm");
        }
        Optional<Target> pods = Flags.parse(
                "--kubernetes",
                kubernetes,
                url -> DiscoveryConfig.target(
                        DiscoveryConfig.Kind.KUBERNETES,
                        url,
                        option -> Optional.ofNullable(
                                switch (option) {
                                    case "selector" -> prometheus.selector;
                                    case "namespace" -> namespace;
                                    case "port" -> podPort;
                                    default -> null;
                                })));
        return Stream.concat(
                prometheus.target(access).stream(),
                Stream.of(
                                pods.stream(),
                                names.stream()
                                        .map(name -> DiscoveryConfig.target(
                                                DiscoveryConfig.Kind.DNS, name, option -> Optional.empty())),
                                files.stream()
                                        .map(file -> DiscoveryConfig.target(
                                                DiscoveryConfig.Kind.FILE_SD, file, option -> Optional.empty())))
                        .flatMap(Function.identity())
                        .map(access::applyTo));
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

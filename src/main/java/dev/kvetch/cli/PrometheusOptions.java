package dev.kvetch.cli;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A Prometheus to read from, and the way to it and to every other target. */
final class PrometheusOptions {
    @Option(
            names = "--prometheus",
            paramLabel = "URL",
            description = "Read the engines and GPUs that this Prometheus, Thanos, Mimir or VictoriaMetrics holds.")
    @Nullable
    String url;

    @Option(
            names = "--selector",
            paramLabel = "LABELS",
            description = "Narrows them, as in job=\"vllm\"; with --kubernetes, as in app=vllm.")
    @Nullable
    String selector;

    @Option(
            names = "--detail",
            paramLabel = "N",
            description = "How many replicas to read in full from it (default 100). The others are only summarised.")
    @Nullable
    String detail;

    Optional<Target> target(AccessOptions access) {
        return Flags.parse(
                "--prometheus",
                url,
                given -> access.applyTo(DiscoveryConfig.target(
                        DiscoveryConfig.Kind.PROMETHEUS,
                        given,
                        option -> Optional.ofNullable(
                                switch (option) {
                                    case "selector" -> selector;
                                    case "detail" -> detail;
                                    default -> null;
                                }))));
    }
}

package dev.kvetch.ingest.frames;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.ingest.exposition.HostedModels;
import dev.kvetch.ingest.exposition.HostedModels.State;
import dev.kvetch.ingest.exposition.Samples;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What to tell the user about a page that gives fewer replicas than was expected, or none. */
final class PageProblems {
    private static final Pattern METRICS_STORE =
            Pattern.compile("\\n(?:(?:prometheus|thanos|cortex)_build_info|vm_app_version)\\{");

    private PageProblems() {}

    /** @param recognised what the server is known to be all the same */
    static Problem unrecognised(Samples samples, byte[] body, Optional<Profile> recognised, Profiles profiles) {
        if (METRICS_STORE.matcher(new String(body, ISO_8859_1)).find()) {
            return new Problem(
                            Problem.Kind.NO_METRICS,
                            "it is a Prometheus or a compatible server, not an engine",
                            "To read the engines that it scrapes, name it with --prometheus, or type prometheus+ before its address.")
                    .withReason(Problem.Reason.METRICS_STORE);
        }
        if (samples.wellFormed() == 0 && samples.malformed() > 0) {
            return new Problem(
                    Problem.Kind.UNREACHABLE,
                    "its answer is not Prometheus text",
                    "Check that the address is the server's metrics page.");
        }
        String advice = recognised
                .map(Profile::enable)
                .filter(enable -> !enable.isEmpty())
                .orElseGet(() -> "If it is an engine, its metrics may be switched off. "
                        + profiles.engines().stream()
                                .filter(Profile::silentWhenOff)
                                .map(Profile::enable)
                                .collect(joining(" "))
                        + " For another engine, add a profile.");
        return new Problem(
                Problem.Kind.NO_METRICS,
                samples.wellFormed() == 0
                        ? "its metrics page is empty"
                        : "none of its series belongs to an engine or GPU exporter that Kvetch knows",
                advice);
    }

    /** For a server that loads models on demand, and gave the metrics of none. */
    static Problem noModel(HostedModels models, Optional<Profile> profile) {
        if (!models.names(State.UNMETERED, State.READ).isEmpty()) {
            return new Problem(
                    Problem.Kind.NO_METRICS,
                    "its loaded models have their metrics switched off",
                    profile.map(Profile::enable).orElse(""));
        }
        return new Problem(
                Problem.Kind.NO_METRICS,
                "none of its models is loaded and awake",
                "Kvetch loads and wakes none. A model is watched from when a client's request has done so.");
    }

    static List<String> warnings(HostedModels models, Optional<Profile> profile) {
        return Stream.of(
                        about(models.names(State.FAILED), "Ended with an error: %s. Check the server's log."),
                        about(models.names(State.SILENT), "Loaded, and its metrics could not be read: %s."),
                        about(models.names(State.UNMETERED), "Loaded, with no metrics: %s.")
                                .filter(warning -> !models.names(State.READ).isEmpty())
                                .map(warning -> (warning + " "
                                                + profile.map(Profile::enable).orElse(""))
                                        .strip()))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> about(List<String> names, String sentence) {
        String which = (names.size() == 1 ? "model " : "models ") + Text.line(String.join(", ", names), 200);
        return names.isEmpty() ? Optional.empty() : Optional.of(sentence.replace("%s", which));
    }

    static Optional<Problem> ofLostModel(HostedModels.State state) {
        return switch (state) {
            case FAILED ->
                Optional.of(new Problem(
                        Problem.Kind.UNREACHABLE,
                        "its process ended with an error",
                        "Check the server's log, and load the model again."));
            case SILENT ->
                Optional.of(new Problem(
                        Problem.Kind.UNREACHABLE, "it is loaded, and does not answer", "Check the server's log."));
            default -> Optional.empty();
        };
    }
}

package dev.kvetch.ingest.scrape;

import dev.kvetch.config.profile.ModelPages;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import okhttp3.HttpUrl;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Scrapes a server, after finding out at which path it keeps its metrics, or that it has none. */
final class HttpFetcher implements Fetcher {

    private static final Duration SEARCH_AGAIN = Duration.ofSeconds(10);
    private final Target target;
    private final Address address;
    private final Http http;
    private final Profiles profiles;
    private final InstantSource clock;
    private final List<HttpUrl> candidates;
    private @Nullable Endpoint endpoint;
    private @Nullable HttpUrl found;
    private @Nullable Absence absence;
    private Optional<ModelHost> host = Optional.empty();

    /** The result of a search that found no metrics. */
    private record Absence(long at, Problem problem, String engine) {}

    HttpFetcher(Target target, Address address, Http http, Profiles profiles, InstantSource clock) {
        this.target = target;
        this.address = address;
        this.http = http;
        this.profiles = profiles;
        this.clock = clock;
        this.candidates = new ArrayList<>(address.metrics()
                .map(List::of)
                .orElseGet(() ->
                        profiles.metricsPaths().stream().map(address::resolve).toList()));
    }

    @Override
    public Scrape fetch() {
        long started = System.nanoTime();
        try {
            if (endpoint == null) {
                endpoint = http.endpointOrProblem(target);
            }
        } catch (ProblemException unusable) {
            return failure(started, unusable.problem(), "");
        }
        try {
            return scrape(endpoint, started);
        } catch (IOException failed) {
            absence = null;
            return failure(started, Problems.of(failed, endpoint, MetricsPage.TIMEOUT), "");
        }
    }

    private Scrape scrape(Endpoint server, long started) throws IOException {
        boolean searching = absence == null || Math.abs(clock.millis() - absence.at()) >= SEARCH_AGAIN.toMillis();
        String first = "";
        boolean html = false;
        // Between searches one path is still tried, so that a server that stops or gains metrics is noticed at once.
        List<HttpUrl> tried = searching ? candidates : candidates.subList(0, 1);
        for (HttpUrl url : found != null ? List.of(found) : List.copyOf(tried)) {
            try {
                byte[] text = read(server, url);
                found = url;
                absence = null;
                // Stamped at its end: a busy engine answers late, with the values of that later moment.
                return new Scrape.Body(clock.millis(), target.name(), secondsSince(started), text);
            } catch (MetricsPage.NotMetrics other) {
                if (other.content == MetricsPage.Content.JSON && candidates.size() > 1) {
                    candidates.remove(url); // Reading such a page can consume its records, so it is read only once.
                }
                if (first.isEmpty()) {
                    first = url.encodedPath() + " " + other.getMessage();
                    html = other.content == MetricsPage.Content.HTML;
                }
            }
        }
        if (found != null) {
            found = null;
            return scrape(server, started);
        }
        Absence known = absence == null || searching ? identify(server, first, html) : absence;
        absence = known;
        return failure(started, known.problem(), known.engine());
    }

    private byte[] read(Endpoint server, HttpUrl url) throws IOException, MetricsPage.NotMetrics {
        // Asked as it stands, an address that names a model could load it.
        if (host.isEmpty() && url.querySize() > 0) {
            host = findHost(server, pages -> url.queryParameter(pages.parameter()) != null);
        }
        if (host.isPresent()) {
            Optional<byte[]> all = host.get().read(server, url);
            if (all.isPresent()) {
                return all.get();
            }
            host = Optional.empty();
        }
        try {
            return MetricsPage.read(server, url);
        } catch (ProblemException refused) {
            if (refused.problem().reason() != Problem.Reason.INVALID_REQUEST) {
                throw refused;
            }
            host = findHost(server, pages -> true);
            return host.orElseThrow(() -> refused).read(server, url).orElseThrow(() -> refused);
        }
    }

    private Optional<ModelHost> findHost(Endpoint server, Predicate<ModelPages> possible) throws IOException {
        for (Profile profile : profiles.engines()) {
            Profile.Signature greeting = profile.modelPages()
                    .filter(possible)
                    .map(ModelPages::greeting)
                    .orElse(null);
            if (greeting != null && answer(server, greeting.path()).contains(squeezed(greeting.text()))) {
                return Optional.of(new ModelHost(profile));
            }
        }
        return Optional.empty();
    }

    private Absence identify(Endpoint server, String what, boolean html) {
        Map<String, String> pages = new HashMap<>();
        for (Profile profile : profiles.engines()) {
            Profile.Signature signature = profile.signature().orElse(null);
            if (signature != null
                    && pages.computeIfAbsent(signature.path(), path -> page(server, path))
                            .contains(squeezed(signature.text()))) {
                Problem none = profile.signals().isEmpty()
                        ? new Problem(Problem.Kind.NO_METRICS, profile.name() + " has no metrics", profile.enable())
                        : new Problem(
                                        Problem.Kind.NO_METRICS,
                                        profile.name() + " has its metrics switched off",
                                        profile.enable())
                                .withDetail(what);
                return new Absence(clock.millis(), none, profile.id());
            }
        }
        Problem problem;
        if (pages.computeIfAbsent("/v1/models", path -> page(server, path)).contains("\"data\":")) {
            problem = new Problem(
                            Problem.Kind.NO_METRICS,
                            "it is an OpenAI-compatible server with no metrics",
                            "A probe measures its TTFT and ITL. If its metrics are on another port, give that address.")
                    .withDetail(what);
        } else if (html) {
            problem = new Problem(
                    Problem.Kind.UNREACHABLE,
                    what,
                    "It may be a sign-in page or a web UI; give the engine's own address and port.");
        } else {
            problem = new Problem(
                            Problem.Kind.NO_METRICS,
                            "it has no metrics",
                            "Check the port, give the full URL of its metrics, or start the engine with its metrics switched on.")
                    .withDetail(what);
        }
        return new Absence(clock.millis(), problem, "");
    }

    private String page(Endpoint server, String path) {
        try {
            return answer(server, path);
        } catch (IOException unanswered) {
            return "";
        }
    }

    private String answer(Endpoint server, String path) throws IOException {
        try (Response response = server.get(address.resolve(path), "*/*", MetricsPage.TIMEOUT)) {
            // A server that cannot answer just now has not said what it is.
            if (response.code() >= 502 && response.code() <= 504) {
                throw new ProblemException(Problems.of(response, server));
            }
            return response.isSuccessful() ? squeezed(Endpoint.excerpt(response)) : "";
        }
    }

    private static String squeezed(String text) {
        return text.replaceAll("\\s", "");
    }

    private Scrape failure(long started, Problem problem, String engine) {
        return new Scrape.Failure(clock.millis(), target.name(), secondsSince(started), problem, engine);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}

package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.Http;
import dev.kvetch.net.PodProxy;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Scrapes a server, after finding out at which path it keeps its metrics, or that it has none. */
final class HttpFetcher implements Fetcher {
    /** llama.cpp answers only between steps, and a long prefill has held a scrape for almost 4 s. */
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Duration SEARCH_AGAIN = Duration.ofSeconds(10);
    private static final String ACCEPT = "text/plain;version=0.0.4,*/*;q=0.1";

    private static final int SAMPLED_BYTES = 4096;
    private static final Pattern METRICS_LINE = Pattern.compile(
            "(?m)^\\W?\\s*(# (HELP|TYPE) |[\\w:.]*\\{\\s*[\\w\"]+.*[=\"]|[\\w:.]*\\w[ \\t]+([-+.\\deE]+|NaN|[-+]Inf)([ \\t]+\\d+)?\\s*$)");

    private final Target target;
    private final Address address;
    private final Http http;
    private final Profiles profiles;
    private final InstantSource clock;
    private final List<HttpUrl> candidates;
    private @Nullable Endpoint endpoint;
    private @Nullable HttpUrl found;
    private @Nullable Absence absence;

    /** The result of a search that found no metrics. */
    private record Absence(long at, Problem problem, String engine) {}

    /** A page that answers but holds no metrics. */
    private static final class NotMetrics extends Exception {
        private static final long serialVersionUID = 1;

        final boolean html;

        NotMetrics(String what, boolean html) {
            super(what, null, false, false);
            this.html = html;
        }
    }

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
            return failure(started, Problems.of(failed, endpoint, TIMEOUT), "");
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
            } catch (NotMetrics other) {
                if (first.isEmpty()) {
                    first = url.encodedPath() + " " + other.getMessage();
                    html = other.html;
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

    private byte[] read(Endpoint server, HttpUrl url) throws IOException, NotMetrics {
        try (Response response = server.get(url, ACCEPT, TIMEOUT)) {
            if ((response.code() == 404 || response.code() == 405 || response.code() == 501)
                    && PodProxy.refusal(response, server).isEmpty()) {
                throw new NotMetrics("gives " + Problems.of(response, server).what(), false);
            }
            if (!response.isSuccessful()) {
                throw new ProblemException(Problems.of(response, server));
            }
            byte[] body = Endpoint.body(response);
            String start = new String(body, 0, Math.min(body.length, 200), UTF_8)
                    .replace("\uFEFF", "")
                    .stripLeading();
            if (start.startsWith("<")) {
                throw new NotMetrics("is an HTML page, not metrics", true);
            }
            if (start.startsWith("[") || (start.startsWith("{") && !"text".equals(type(response)))) {
                if (candidates.size() > 1) {
                    candidates.remove(url); // Reading such a page can consume its records, so it is read only once.
                }
                throw new NotMetrics("is JSON, not Prometheus text", false);
            }
            // Such a page may repeat the request's headers, and must not be recorded.
            if (isOtherText(body)) {
                throw new NotMetrics("is text, but not metrics", false);
            }
            return body;
        }
    }

    /** Whether it begins as printable text in which no line is a sample, or the description of one. */
    private static boolean isOtherText(byte[] body) {
        String start = new String(body, 0, Math.min(body.length, SAMPLED_BYTES), UTF_8);
        return !start.isBlank()
                && !METRICS_LINE.matcher(start).find()
                && start.chars().noneMatch(letter -> letter == 0)
                && start.lines().anyMatch(line -> !line.isBlank() && !line.startsWith("#"));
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
        try (Response response = server.get(address.resolve(path), "*/*", TIMEOUT)) {
            return response.isSuccessful() ? squeezed(Endpoint.excerpt(response)) : "";
        } catch (IOException unanswered) {
            return "";
        }
    }

    private static String squeezed(String text) {
        return text.replaceAll("\\s", "");
    }

    private static String type(Response response) {
        MediaType type = response.body().contentType();
        return type == null ? "" : type.type();
    }

    private Scrape failure(long started, Problem problem, String engine) {
        return new Scrape.Failure(clock.millis(), target.name(), secondsSince(started), problem, engine);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}

package dev.kvetch.ingest.prometheus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import okhttp3.FormBody;
import okhttp3.Request;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The HTTP API of Prometheus, and of the servers that copy it. One thread. */
final class QueryApi {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final long LARGEST = 512L * 1024 * 1024;

    /** One series' samples. Times are epoch milliseconds, ascending. */
    @SuppressWarnings("ArrayRecordComponent") // An answer holds millions of them.
    record Series(Map<String, String> labels, long[] times, double[] values) {
        String label(String name) {
            return labels.getOrDefault(name, "");
        }

        double last() {
            return values.length == 0 ? Double.NaN : values[values.length - 1];
        }
    }

    /** The server would answer a smaller query. */
    static final class TooLarge extends IOException {
        private static final long serialVersionUID = 1;

        TooLarge(String why) {
            super(why);
        }
    }

    private final Endpoint endpoint;
    private final Set<String> warnings = new LinkedHashSet<>();
    private boolean partial;
    private String prefix = "";
    private boolean reached;

    QueryApi(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** The server's warnings since the last call. */
    List<String> takeWarnings() {
        List<String> taken = warnings.stream().limit(3).toList();
        warnings.clear();
        return taken;
    }

    /** Whether the last answer may have lacked series. */
    boolean wasPartial() {
        return partial;
    }

    List<String> metricNames(Span span) throws ProblemException {
        try {
            try {
                return names(span);
            } catch (ProblemException failed) {
                // Mimir keeps the API under a path of its own.
                if (reached || !prefix.isEmpty() || failed.problem().reason() != Problem.Reason.NOT_FOUND) {
                    throw failed;
                }
                prefix = "/prometheus";
                try {
                    return names(span);
                } catch (ProblemException alsoFailed) {
                    prefix = "";
                    throw alsoFailed.problem().reason() == Problem.Reason.NOT_FOUND ? failed : alsoFailed;
                }
            }
        } catch (IOException failed) {
            throw problem(failed);
        }
    }

    /** With a range selector, it gives the stored samples at their own times. */
    List<Series> query(String promql, long time) throws IOException {
        // Each kind of server ignores the others' parameters. VictoriaMetrics would hide its newest 30 s.
        FormBody form = new FormBody.Builder()
                .add("query", promql)
                .add("time", seconds(time))
                .add("latency_offset", "1ms")
                .add("nocache", "1")
                .add("max_source_resolution", "0s")
                .build();
        List<Series> found = new ArrayList<>();
        ask(
                new Request.Builder()
                        .url(endpoint.address().resolve(prefix + "/api/v1/query"))
                        .post(form)
                        .build(),
                json -> fields(json, name -> {
                    if (!name.equals("result")) {
                        json.skipChildren();
                        return;
                    }
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        found.add(series(json));
                    }
                }));
        return found;
    }

    ProblemException problem(IOException failure) {
        return failure instanceof TooLarge
                ? new ProblemException(new Problem(
                        Problem.Kind.UNREACHABLE, String.valueOf(failure.getMessage()), "Give a narrower selector."))
                : new ProblemException(Problems.of(failure, endpoint, TIMEOUT));
    }

    private List<String> names(Span span) throws IOException {
        List<String> names = new ArrayList<>();
        ask(
                new Request.Builder()
                        .url(endpoint.address()
                                .resolve(prefix + "/api/v1/label/__name__/values")
                                .newBuilder()
                                .addQueryParameter("start", seconds(span.from()))
                                .addQueryParameter("end", seconds(span.to()))
                                .build())
                        .build(),
                json -> {
                    while (json.isExpectedStartArrayToken() || json.hasToken(JsonToken.VALUE_STRING)) {
                        Optional.ofNullable(json.nextStringValue()).ifPresent(names::add);
                    }
                });
        reached = true;
        return names;
    }

    private void ask(Request request, Consumer<JsonParser> data) throws IOException {
        partial = false;
        try (Response response = endpoint.call(request, TIMEOUT).execute()) {
            if (!response.isSuccessful()) {
                throw refusal(response);
            }
            try (JsonParser json =
                    JsonMapper.shared().createParser(response.body().byteStream())) {
                AtomicBoolean succeeded = new AtomicBoolean();
                json.nextToken();
                fields(json, name -> {
                    switch (name) {
                        case "status" -> succeeded.set(json.getString().equals("success"));
                        case "data" -> data.accept(json);
                        case "isPartial" -> {
                            if (json.hasToken(JsonToken.VALUE_TRUE)) {
                                remark("a part of its storage did not answer");
                            }
                        }
                        case "warnings" ->
                            json.<JsonNode>readValueAsTree().forEach(warning -> remark(warning.asString("")));
                        default -> json.skipChildren();
                    }
                });
                if (!succeeded.get()) {
                    throw notPrometheus();
                }
            }
        } catch (JacksonException | NumberFormatException broken) {
            throw broken.getCause() instanceof IOException cut ? cut : notPrometheus();
        } catch (UncheckedIOException tooLarge) {
            throw requireNonNull(tooLarge.getCause());
        }
    }

    private void remark(String warning) {
        partial = true;
        warnings.add("Prometheus warns that its answer may be incomplete: " + endpoint.quote(warning));
    }

    private IOException refusal(Response response) {
        Problem problem = Problems.of(response, endpoint);
        if (Problems.exceedsQueryLimit(response, endpoint)) {
            return new TooLarge(problem.what());
        }
        if (Problems.lacksTenant(response, endpoint)) {
            return new ProblemException(new Problem(
                            Problem.Kind.DENIED,
                            problem.what(),
                            "Name the tenant: --header X-Scope-OrgID=NAME, or headers in the site.")
                    .withHttpStatus(response.code()));
        }
        return new ProblemException(
                response.code() == 404
                        ? problem.withAdvice(
                                "Give the whole URL up to /api/v1, such as http://host:8481/select/0/prometheus.")
                        : problem);
    }

    private static Series series(JsonParser json) {
        Map<String, String> labels = new TreeMap<>();
        LongStream.Builder times = LongStream.builder();
        DoubleStream.Builder values = DoubleStream.builder();
        Runnable sample = () -> {
            json.nextToken();
            times.add(Math.round(json.getDoubleValue() * 1000));
            values.add(Numbers.parseOrNaN(requireNonNullElse(json.nextStringValue(), "")));
            json.nextToken();
        };
        fields(json, name -> {
            switch (name) {
                case "metric" -> fields(json, label -> labels.put(label, json.getString()));
                case "value" -> sample.run();
                case "values" -> {
                    while (json.nextToken() == JsonToken.START_ARRAY) {
                        sample.run();
                    }
                }
                default -> json.skipChildren();
            }
        });
        if (json.currentLocation().getByteOffset() > LARGEST) {
            throw new UncheckedIOException(new TooLarge("its answer is larger than 512 MB"));
        }
        return new Series(labels, times.build().toArray(), values.build().toArray());
    }

    /** Moves the parser to each field's value in turn, which {@code each} must read to its end. */
    private static void fields(JsonParser json, Consumer<String> each) {
        for (String name; (name = json.nextName()) != null; ) {
            json.nextToken();
            each.accept(name);
        }
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    private static ProblemException notPrometheus() {
        return new ProblemException(new Problem(
                Problem.Kind.UNREACHABLE,
                "it does not answer like the Prometheus API",
                "Check the URL, and any sign-in page in front of it."));
    }
}

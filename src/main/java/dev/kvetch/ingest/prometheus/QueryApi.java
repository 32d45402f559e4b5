package dev.kvetch.ingest.prometheus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.profile.LabelMatcher;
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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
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

/** The HTTP API of Prometheus, and of the servers that copy it. A survey and the reading of scrapes share it. */
final class QueryApi {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final long LARGEST = 512L * 1024 * 1024;

    /**
     * One series' samples. Times are epoch milliseconds, ascending.
     *
     * @param rebuilt whether it was made from a native histogram
     */
    @SuppressWarnings("ArrayRecordComponent") // An answer holds millions of them.
    record Series(Map<String, String> labels, long[] times, double[] values, boolean rebuilt) {
        static final String NAME = "__name__";

        Series(Map<String, String> labels, long[] times, double[] values) {
            this(labels, times, values, false);
        }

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
    private long partialAnswers;
    private volatile boolean oneNameAtATime;
    private volatile String prefix = "";
    private volatile boolean reached;

    QueryApi(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** The server's warnings since the last call. */
    synchronized List<String> takeWarnings() {
        List<String> taken = warnings.stream().limit(3).toList();
        warnings.clear();
        return taken;
    }

    /** How many answers so far may have lacked series. Each answer says so for itself. */
    synchronized long partialAnswers() {
        return partialAnswers;
    }

    /**
     * Asks about several metrics at once where the server allows it. Some, such as Google's, refuse a regular expression on the name, and are asked for each by itself.
     *
     * @param promql the query, given the condition on the name
     */
    List<Series> queryNames(List<String> names, Function<LabelMatcher, String> promql, long time) throws IOException {
        if (!oneNameAtATime && names.size() > 1) {
            try {
                return query(promql.apply(LabelMatcher.anyOf(Series.NAME, names)), time);
            } catch (ProblemException refused) {
                if (refused.problem().reason() != Problem.Reason.INVALID_REQUEST) {
                    throw refused;
                }
            }
        }
        List<Series> found = new ArrayList<>();
        for (String name : names) {
            found.addAll(query(promql.apply(new LabelMatcher(Series.NAME, "=", name)), time));
        }
        if (names.size() > 1) {
            oneNameAtATime = true;
        }
        return found;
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
        Map<String, String> words = new HashMap<>();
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
                        found.addAll(series(json, words));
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

        try (Response response = endpoint.call(request, TIMEOUT).execute()) {
            if (!response.isSuccessful()) {
                throw Refusal.of(response, endpoint);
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

    private synchronized void remark(String warning) {
        // Some versions put their remarks on an expression among the warnings, and those leave nothing out.
        if (warning.startsWith("PromQL ")) {
            return;
        }
        partialAnswers++;
        warnings.add("Prometheus warns that its answer may be incomplete: " + endpoint.quote(warning));
    }

    /** @param words the labels' values so far. An answer repeats each many times, and one copy is enough. */
    private static List<Series> series(JsonParser json, Map<String, String> words) {
        NativeHistogram histogram = new NativeHistogram();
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
                case "metric" ->
                    fields(json, label -> labels.put(label, words.computeIfAbsent(json.getString(), word -> word)));
                case "histogram" -> histogram.add(json.readValueAsTree());
                case "histograms" -> {
                    while (json.nextToken() == JsonToken.START_ARRAY) {
                        histogram.add(json.readValueAsTree());
                    }
                }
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
        List<Series> classic = histogram.asClassic(labels);
        return classic.isEmpty()
                ? List.of(new Series(
                        labels, times.build().toArray(), values.build().toArray()))
                : classic;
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

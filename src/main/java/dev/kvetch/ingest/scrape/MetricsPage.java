package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.net.Endpoint;
import dev.kvetch.net.PodProxy;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Response;

/** Asks for one page, and refuses an answer that is not metrics. */
final class MetricsPage {
    /** llama.cpp answers only between steps, and a long prefill has held a scrape for almost 4 s. */
    static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final String ACCEPT = "text/plain;version=0.0.4,*/*;q=0.1";

    private static final int SAMPLED_BYTES = 4096;
    private static final Pattern METRICS_LINE = Pattern.compile(
            "(?m)^\\W?\\s*(# (HELP|TYPE) |[\\w:.]*\\{\\s*[\\w\"]+.*[=\"]|[\\w:.]*\\w[ \\t]+([-+.\\deE]+|NaN|[-+]Inf)([ \\t]+\\d+)?\\s*$)");

    enum Content {
        HTML,
        JSON,
        OTHER
    }

    /** A page that answers but holds no metrics. */
    static final class NotMetrics extends Exception {
        private static final long serialVersionUID = 1;
        final Content content;

        NotMetrics(String what, Content content) {
            super(what, null, false, false);
            this.content = content;
        }
    }

    private MetricsPage() {}

    static byte[] read(Endpoint server, HttpUrl url) throws IOException, NotMetrics {
        try (Response response = server.get(url, ACCEPT, TIMEOUT)) {
            if ((response.code() == 404 || response.code() == 405 || response.code() == 501)
                    && PodProxy.refusal(response, server).isEmpty()) {
                throw new NotMetrics("gives " + Problems.of(response, server).what(), Content.OTHER);
            }
            if (!response.isSuccessful()) {
                throw new ProblemException(Problems.of(response, server));
            }
            byte[] body = Endpoint.body(response);
            String start = new String(body, 0, Math.min(body.length, 200), UTF_8)
                    .replace("\uFEFF", "")
                    .stripLeading();
            if (start.startsWith("<")) {
                throw new NotMetrics("is an HTML page, not metrics", Content.HTML);
            }
            if (start.startsWith("[") || (start.startsWith("{") && !"text".equals(type(response)))) {
                throw new NotMetrics("is JSON, not Prometheus text", Content.JSON);
            }
            // Such a page may repeat the request's headers, and must not be recorded.
            if (!start.startsWith("# HELP ") && isOtherText(body)) {
                throw new NotMetrics("is text, but not metrics", Content.OTHER);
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

    private static String type(Response response) {
        MediaType type = response.body().contentType();
        return type == null ? "" : type.type();
    }
}

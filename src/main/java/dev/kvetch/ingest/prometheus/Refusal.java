package dev.kvetch.ingest.prometheus;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.util.regex.Pattern;
import okhttp3.Response;

/** Reads why a query service refused a request. */
final class Refusal {
    private static final int LONGEST_BODY = 1024 * 1024;
    private static final int LONGEST_SHOWN = 280;
    private static final int LONGEST_STRING_SHOWN = 40;
    private static final Pattern STRING = Pattern.compile("\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"");

    private Refusal() {}

    /** VictoriaMetrics repeats the query, even twice, and gives the reason last. */
    static IOException of(Response response, Endpoint endpoint) throws IOException {
        String message = Problems.errorMessage(response.peekBody(LONGEST_BODY).string());
        Problem problem = Problems.of(response, endpoint);
        if (message.length() > LONGEST_SHOWN) {
            problem = new Problem(
                    problem.kind(),
                    problem.reason(),
                    problem.httpStatus(),
                    "HTTP " + response.code() + ": " + Text.withoutFullStop(endpoint.quote(end(message))),
                    problem.detail(),
                    problem.advice());
        }
        // A metric's name in the query may hold a word such as "limit".
        if (Problems.exceedsQueryLimit(
                response, endpoint, STRING.matcher(message).replaceAll(""))) {
            return new QueryApi.TooLarge(problem.what());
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

    /** It is cut between words, since half of a secret would not be recognised and hidden. */
    private static String end(String message) {
        String shorter = STRING.matcher(message)
                .replaceAll(string -> string.group().length() > LONGEST_STRING_SHOWN ? "\"…\"" : "$0");
        return shorter.length() <= LONGEST_SHOWN
                ? shorter
                : "…" + shorter.substring(shorter.length() - LONGEST_SHOWN).replaceFirst("^\\S*", "");
    }
}

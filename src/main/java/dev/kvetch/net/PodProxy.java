package dev.kvetch.net;

import dev.kvetch.model.cause.Problem;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * What a Kubernetes API server says when it does not pass a request on to a pod. Its words name the pod and its address.
 * Ours leave those out, so that pods with one fault share an incident.
 */
public final class PodProxy {
    private static final Pattern FORBIDDEN = Pattern.compile("is forbidden: (.* resource \"pods/proxy\".*)");
    private static final Pattern UNREACHED = Pattern.compile("error trying to reach service: (?:.*: )?(.*)");

    private PodProxy() {}

    /** Empty for an answer that is the pod's own, or that did not come through an API server. */
    public static Optional<Problem> refusal(Response response, Endpoint endpoint) {
        JsonNode status = response.request().url().encodedPath().contains("/proxy/")
                ? parse(Endpoint.excerpt(response))
                : MissingNode.getInstance();
        if (!status.path("kind").asString("").equals("Status")) {
            return Optional.empty();
        }
        String message = status.path("message").asString("");
        Matcher forbidden = FORBIDDEN.matcher(message);
        if (forbidden.find()) {
            return Optional.of(new Problem(
                    Problem.Kind.DENIED,
                    "Kubernetes refuses: " + endpoint.quote(forbidden.group(1).replace(" in API group \"\"", "")),
                    "Your login needs \"get\" on pods/proxy, and for probes \"create\"."));
        }
        Matcher unreached = UNREACHED.matcher(message);
        if (unreached.find()) {
            return Optional.of(new Problem(
                            Problem.Kind.UNREACHABLE,
                            "the API server cannot reach the pod",
                            "Check the pod's log, that it listens on this port (--pod-port names another), and that no network policy keeps the API server out.")
                    .withReason(Problems.classify(unreached.group(1)))
                    .withDetail(endpoint.quote(unreached.group(1))));
        }
        return response.code() == 404 && status.at("/details/kind").asString("").equals("pods")
                ? Optional.of(
                        new Problem(Problem.Kind.UNREACHABLE, "the pod is gone", "Look at it with kubectl get pods."))
                : Optional.empty();
    }

    private static JsonNode parse(String body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }
}

package dev.kvetch.net;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Puts network failures and HTTP errors in words that say what to do. */
public final class Problems {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final Set<Integer> QUERY_LIMIT_STATUSES = Set.of(400, 413, 422, 500, 503);
    private static final Pattern QUERY_LIMIT =
            Pattern.compile("(?i)too many|exceed|limit|too long|too large|more than|not enough memory|timed out");
    private static final Problem PROXY_LOGIN = new Problem(
            Problem.Kind.TUNNEL,
            "the proxy refuses the login",
            "Give it as http://USER:PASSWORD@HOST:PORT in the proxy's variable.");

    private Problems() {}

    public static Problem of(IOException failure, Endpoint endpoint, Duration timeout) {
        if (failure instanceof ProblemException known) {
            return known.problem();
        }
        String message =
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        String lower = message.toLowerCase(Locale.ROOT);
        Optional<Problem> onTheWay = endpoint.tunnel.flatMap(tunnel -> ofTunnel(failure, lower, tunnel));
        if (onTheWay.isPresent()) {
            return onTheWay.get();
        }
        if (failure instanceof UnknownHostException) {
            return unreachable(
                    "the name " + endpoint.address().base().host() + " is not known",
                    "Check its spelling, your DNS and your VPN.");
        }
        if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
            boolean refused =
                    (lower + failure.getCause()).toLowerCase(Locale.ROOT).contains("refused");
            return refused
                    ? unreachable(
                                    "connection refused",
                                    "Check that the unreachable server is running, and listens on the port that Kvetch was given.")
                            .withReason(Problem.Reason.CONNECTION_REFUSED)
                    : unreachable("there is no route to it", "Check the address, your VPN and any tunnel.");
        }
        if (failure instanceof InterruptedIOException) {
            Problem timedOut = lower.contains("connect")
                    ? unreachable(
                            "connecting timed out", "Check the address, and that no firewall drops the connection.")
                    : unreachable(
                            "it timed out after " + Quantities.format(timeout),
                            "The server may be overloaded or hung, or its answer may never end; check its log.");
            return timedOut.withReason(Problem.Reason.TIMED_OUT);
        }
        if (failure instanceof SSLException) {
            return tls(failure, lower, endpoint);
        }
        if (lower.contains("unexpected status line")) {
            return unreachable("it does not speak HTTP", "Check the port, and whether it needs https://.");
        }
        // TLS 1.3 refuses a client after the handshake. If that comes before the request is written, only the closing
        // shows.
        boolean tlsClosed = endpoint.address().base().isHttps()
                && (lower.endsWith("closed") || lower.contains("connectionshutdown"));
        if (tlsClosed
                || lower.contains("unexpected end of stream on")
                || lower.contains("reset")
                || lower.contains("broken pipe")) {
            return unreachable(
                    "it closed the connection without answering",
                    "The server may be restarting, a tunnel may be dead, or "
                            + (endpoint.address().base().isHttps()
                                    ? "it may want a client certificate."
                                    : "the port may need https://."));
        }
        if (failure instanceof EOFException
                || lower.contains("unexpected end of stream")
                || lower.contains("exhausted prematurely")) {
            return cutOff();
        }
        return unreachable("its answer could not be read", "Check the server's log, and any proxy in between.")
                .withDetail(endpoint.quote(message));
    }

    public static Problem cutOff() {
        return unreachable("its answer was cut off", "Check the server's log, and any proxy in between.");
    }

    /** For a response that is not a success. */
    public static Problem of(Response response, Endpoint endpoint) {
        return PodProxy.refusal(response, endpoint)
                .orElseGet(() -> ofStatus(response, endpoint))
                .withHttpStatus(response.code());
    }

    /** Whether a Prometheus, or a server with its API, would answer a smaller query. */
    public static boolean exceedsQueryLimit(Response response, Endpoint endpoint, String reason) {
        return QUERY_LIMIT_STATUSES.contains(response.code())
                && PodProxy.refusal(response, endpoint).isEmpty()
                && QUERY_LIMIT.matcher(reason).find();
    }

    /** Whether Mimir or Cortex asks for the name of a tenant. */
    public static boolean lacksTenant(Response response, Endpoint endpoint) {
        return serverText(response, endpoint).contains("no org id");
    }

    /** What a server's own error message says of the cause. */
    public static Problem.Reason classify(String serverText) {
        return serverText.contains("timed out") ? Problem.Reason.TIMED_OUT : Problem.Reason.OTHER;
    }

    private static String serverText(Response response, Endpoint endpoint) {
        return endpoint.quote(errorMessage(Endpoint.excerpt(response)));
    }

    private static Problem ofStatus(Response response, Endpoint endpoint) {
        String text = serverText(response, endpoint);
        String what = "HTTP " + response.code() + (text.isEmpty() ? "" : ": " + Text.withoutFullStop(text));
        Problem problem = switch (response.code()) {
            case 401, 403 ->
                new Problem(
                        Problem.Kind.DENIED,
                        what,
                        endpoint.hasCredentials()
                                ? "The server refuses the credentials; check the API key or password."
                                : "It needs credentials: enter the API key under Connect, or name its variable with --api-key-env.");
            case 407 -> PROXY_LOGIN;
            case 429 -> unreachable(what, "The server, or a gateway in front of it, is rejecting requests.");
            case 502, 504 -> unreachable(what, "A proxy answers, but the server behind it does not.");
            case 503 -> unreachable(what, "The server may be loading its model, or be overloaded.");
            default -> unreachable(what, response.code() >= 500 ? "Check the server's log." : "");
        };
        return problem.withReason(
                switch (response.code()) {
                    case 400, 413, 422 -> Problem.Reason.INVALID_REQUEST;
                    case 404 -> Problem.Reason.NOT_FOUND;
                    default -> classify(text);
                });
    }

    /** The message in an error body, whichever way the engine wraps it. An HTML page has none. */
    public static String errorMessage(String body) {
        try {
            return errorMessage(JSON.readTree(body));
        } catch (JacksonException notJson) {
            return body.stripLeading().startsWith("<") ? "" : body;
        }
    }

    public static String errorMessage(JsonNode body) {
        return Stream.of(
                        body.path("error").path("message"),
                        body.path("error"),
                        body.path("message"),
                        body.path("detail"))
                .filter(node -> !node.isMissingNode() && !node.isNull())
                .map(node -> node.isString() ? node.asString() : node.toString())
                .findFirst()
                .orElse("");
    }

    /** Every target behind one proxy gets the same words for the same fault, so that they share an incident. */
    private static Optional<Problem> ofTunnel(IOException failure, String message, Tunnel tunnel) {
        String proxy = "the proxy " + tunnel.name();
        if (message.startsWith("socks")
                || message.contains("reply from socks")
                || message.contains("response code for connect")) {
            return Optional.of(unreachable(
                    proxy + " cannot reach it",
                    "Check the address as the proxy's host sees it, and that the server is running."));
        }
        if (message.contains("authenticate with proxy")) {
            return Optional.of(PROXY_LOGIN);
        }
        if (failure instanceof UnknownHostException
                || failure instanceof ConnectException
                || message.contains("refused")
                || message.contains("connect to socks")
                || message.contains("unresolved")
                || message.equals(tunnel.host())) {
            return Optional.of(new Problem(
                    Problem.Kind.TUNNEL,
                    proxy + " is down",
                    tunnel.socks()
                            ? "Start the tunnel again, as with ssh -D " + tunnel.port() + " BASTION."
                            : "Check the proxy, and its address."));
        }
        return failure instanceof InterruptedIOException || message.contains("timed out")
                ? Optional.of(new Problem(
                        Problem.Kind.TUNNEL,
                        "no answer comes through " + proxy,
                        "The tunnel may have hung. If other targets answer through it, this target has hung."))
                : Optional.empty();
    }

    private static Problem tls(IOException failure, String message, Endpoint endpoint) {
        if (failure instanceof SSLPeerUnverifiedException) {
            return unreachable(
                    "its TLS certificate is for another name than "
                            + endpoint.address().base().host(),
                    "Use the name that the certificate holds.");
        }
        if (message.contains("validity") || message.contains("notafter") || message.contains("notbefore")) {
            return unreachable(
                    "its TLS certificate has expired, or is not valid yet", "Renew it, or check this machine's clock.");
        }
        if (message.contains("pkix") || message.contains("certification path")) {
            return unreachable(
                    "its TLS certificate is not trusted",
                    "Name your certificate authority's PEM file as \"ca\" in the site, or with --ca.");
        }
        if (message.contains("certificate") || message.contains("unknown_ca")) {
            return new Problem(
                    Problem.Kind.DENIED,
                    "it wants a client certificate that it trusts",
                    "Name the PEM files as \"cert\" and \"key\" in the site.");
        }
        return unreachable("TLS failed", "Check whether the port speaks plain http://, or wants a client certificate.")
                .withDetail(endpoint.quote(String.valueOf(failure.getMessage())));
    }

    private static Problem unreachable(String what, String advice) {
        return new Problem(Problem.Kind.UNREACHABLE, what, advice);
    }
}

package dev.kvetch.probe;

import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The request that each API takes. */
public final class Requests {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** They could steer a terminal. JSON reads their escapes as the same text. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\p{Cf}&&[\\x{0}-\\x{FFFF}]]");

    private Requests() {}

    static HttpUrl url(Address address, ProbeSpec spec) {
        return switch (spec.api()) {
            case AUTO, CHAT -> address.resolve("/v1/chat/completions");
            case COMPLETIONS -> address.resolve("/v1/completions");
            case TRITON ->
                address.resolve("/v2/models")
                        .newBuilder()
                        .addPathSegment(spec.model())
                        .addPathSegment("generate_stream")
                        .build();
        };
    }

    /** @param extensions whether to send the fields that a strict server may refuse */
    static String body(ProbeSpec spec, Payload payload, boolean extensions) {
        ObjectNode body = JSON.createObjectNode();
        if (spec.api() == ProbeSpec.Api.TRITON) {
            // Triton hands each of these to its backend as an input or a parameter, whichever the model has.
            ObjectNode parameters = body.put("text_input", payload.text())
                    .putObject("parameters")
                    .put("stream", true)
                    .put("max_tokens", spec.maxTokens());
            if (extensions) {
                parameters.put("exclude_input_in_output", true);
            }
            add(parameters, payload.fields());
            return body.toString();
        }
        if (!spec.model().isEmpty()) {
            body.put("model", spec.model());
        }
        if (spec.api() == ProbeSpec.Api.COMPLETIONS) {
            body.put("prompt", payload.text());
        } else {
            ArrayNode messages = body.putArray("messages");
            payload.messages()
                    .forEach(message -> add(
                            messages.addObject().put("role", message.role()).put("content", message.text()),
                            message.fields()));
        }
        body.put("max_tokens", spec.maxTokens()).put("stream", true);
        if (extensions) {
            body.putObject("stream_options").put("include_usage", true);
            if (payload.toTheCap()) {
                body.put("ignore_eos", true);
            }
        }
        add(body, payload.fields());
        return body.toString();
    }

    private static void add(ObjectNode to, String fields) {
        if (!fields.isEmpty() && JSON.readTree(fields) instanceof ObjectNode given) {
            to.setAll(given);
        }
    }

    /** The same request for a POSIX shell. A variable stands for each secret. */
    public static String curl(Target target, ProbeSpec spec, ProbeResult result) {
        Access access = target.access();
        List<String> words = new ArrayList<>(List.of(
                "curl -N --globoff " + quoted(url(target.server(), spec).toString()),
                "-H 'Content-Type: application/json'"));
        access.secret()
                .ifPresent(secret -> words.add(
                        access.user().isEmpty()
                                ? "-H " + quoted("Authorization: Bearer ") + variable(secret, "API_KEY")
                                : "-u " + quoted(access.user() + ":") + variable(secret, "PASSWORD")));
        access.headers()
                .forEach((name, value) -> words.add("-H "
                        + (value instanceof Secret.Open open
                                ? quoted(name + ": " + open.value())
                                : quoted(name + ": ")
                                        + variable(
                                                value,
                                                name.toUpperCase(Locale.ROOT).replaceAll("^\\d|\\W", "_")))));
        access.proxy().map(Requests::proxyOption).ifPresent(words::add);
        access.authority().ifPresent(file -> words.add("--cacert " + quoted(file.toString())));
        access.certificate()
                .ifPresent(client ->
                        words.add("--cert " + quoted(client.certificate().toString()) + " --key "
                                + quoted(client.key().toString())));
        // Through a pipe, because one argument cannot hold a long prompt.
        words.add("--data-binary @-");
        return "printf %s "
                + quoted(visible(body(spec, Payload.of(spec, result.seed()), true)))
                + " |\n  " + String.join(" \\\n    ", words);
    }

    private static String visible(String json) {
        return INVISIBLE
                .matcher(json)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04X".formatted((int) found.group().charAt(0))));
    }

    private static String proxyOption(Secret proxy) {
        if (!(proxy instanceof Secret.Open open)) {
            return "--proxy " + variable(proxy, "PROXY");
        }
        return open.value().equalsIgnoreCase(Tunnel.NONE)
                ? "--noproxy '*'"
                : "--proxy " + quoted(open.value().replaceFirst("(?i)^socks5?:", "socks5h:"));
    }

    private static String variable(Secret secret, String otherwise) {
        return "\"$"
                + (secret instanceof Secret.FromEnvironment named
                                && named.variable().matches("[A-Za-z_]\\w*")
                        ? named.variable()
                        : otherwise)
                + '"';
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}

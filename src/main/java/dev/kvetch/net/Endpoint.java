package dev.kvetch.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Okio;

/** One target's server, with its credentials. No request that it makes goes to another origin. */
public final class Endpoint {

    private static final int MAX_REDIRECTS = 4;
    private static final int EXCERPT = 16 * 1024;

    /** A shorter key, such as "vllm" or "1234", can be a part of the metrics by chance. */
    private static final int SHORTEST_HIDDEN = 10;

    /** What stands between the secret parts of a header. A cookie's name is no secret, and may be a label's too. */
    private static final Pattern MARKS = Pattern.compile("(?<![^\\s;,])[\\w-]++=(?=[^=\\s;,])|[\\s;,=<>&\"']");

    private final OkHttpClient base;
    private final OkHttpClient client;
    private final Address address;
    private final Access access;
    final Optional<Tunnel> tunnel;

    Endpoint(OkHttpClient base, Address address, Access access, Optional<Tunnel> tunnel) {
        this.tunnel = tunnel;
        this.base = base;
        this.client = base.newBuilder().addInterceptor(this::send).build();
        this.address = address;
        this.access = access;
    }

    /** The same server over connections that nothing else uses. */
    public Endpoint apart() {
        return new Endpoint(base.newBuilder().connectionPool(Pools.newPool()).build(), address, access, tunnel);
    }

    /** The same server over {@link StampedSockets}. */
    public Endpoint stamped() {
        return new Endpoint(
                base.newBuilder().socketFactory(new StampedSockets()).build(), address, access, tunnel);
    }

    public void closeIdle() {
        client.connectionPool().evictAll();
    }

    public Address address() {
        return address;
    }

    /** {@code timeout} covers the whole call, the reading of its body too. */
    public okhttp3.Call call(Request request, Duration timeout) {
        okhttp3.Call call = client.newCall(request);
        call.timeout().timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        return call;
    }

    public Response get(HttpUrl url, String accept, Duration timeout) throws IOException {
        return call(new Request.Builder().url(url).header("Accept", accept).build(), timeout)
                .execute();
    }

    /** The whole body, unless it is larger than {@link Target#MAX_BODY}. */
    public static byte[] body(Response response) throws IOException {
        long length = response.body().contentLength();
        if (length >= 0 && length <= Target.MAX_BODY) {
            // Read as it comes, so that it is not first gathered in a second buffer.
            byte[] body = new byte[(int) length];
            response.body().byteStream().readNBytes(body, 0, body.length);
            return body;
        }
        if (length > Target.MAX_BODY || response.body().source().request(Target.MAX_BODY + 1L)) {
            throw new ProblemException(new Problem(
                    Problem.Kind.UNREACHABLE,
                    "its answer is larger than 32 MB, or never ends",
                    "Check that the address is the server's metrics page."));
        }
        return response.body().source().readByteArray();
    }

    /** The start of a body, such as an error's; empty when it cannot be read. */
    public static String excerpt(Response response) {
        try {
            return response.peekBody(EXCERPT).string();
        } catch (IOException unreadable) {
            return "";
        }
    }

    /** What a server or a library said, as one safe line. Here even a short secret can be hidden without harm. */
    public String quote(String serverText) {
        String text = serverText;
        for (String secret : secrets()) {
            text = text.replace(secret, HiddenSecrets.HIDDEN);
        }
        return Text.line(text, 300);
    }

    /** Each credential in the forms in which a server may repeat it, the longest first. */
    private List<String> secrets() {
        List<String> forms = new ArrayList<>();
        for (Secret secret : Stream.concat(access.secret().stream(), access.headers().values().stream())
                .filter(one -> !(one instanceof Secret.Open))
                .toList()) {
            try {
                String value = secret.reveal();
                forms.addAll(List.of(
                        value,
                        "Bearer " + value,
                        basic(secret).substring("Basic ".length()),
                        value.replace("/", "\\/"),
                        URLEncoder.encode(value, UTF_8)));
                // A server may repeat a token without its scheme, or one cookie, or escape the marks in between.
                MARKS.splitAsStream(value)
                        .filter(part -> part.length() >= SHORTEST_HIDDEN)
                        .forEach(forms::add);
            } catch (ConfigException neverSent) {
                // A secret that cannot be read was not sent, so the server cannot repeat it.
            }
        }
        return forms.stream()
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    private Response withoutSecrets(Response response) {
        List<String> secrets = hasCredentials()
                ? secrets().stream()
                        .filter(secret -> secret.length() >= SHORTEST_HIDDEN)
                        .toList()
                : List.of();
        if (secrets.isEmpty()) {
            return response;
        }
        ResponseBody body = response.body();
        return response.newBuilder()
                .body(ResponseBody.create(
                        Okio.buffer(new HiddenSecrets(body.source(), secrets)), body.contentType(), -1))
                .build();
    }

    public boolean hasCredentials() {
        return access.secret().isPresent() || !access.headers().isEmpty();
    }

    private Response send(Interceptor.Chain chain) throws IOException {
        Request request = withCredentials(chain.request());
        for (int redirects = 0; ; redirects++) {
            Response response = chain.proceed(request);
            String location = response.header("Location");
            HttpUrl next =
                    response.isRedirect() && location != null ? request.url().resolve(location) : null;
            if (next == null) {
                return withoutSecrets(response);
            }
            response.close();
            HttpUrl origin = address.base();
            if (!next.scheme().equals(origin.scheme())
                    || !next.host().equals(origin.host())
                    || next.port() != origin.port()) {
                throw new ProblemException(
                        new Problem(
                                Problem.Kind.UNREACHABLE,
                                "it redirects to " + next.scheme() + "://" + next.host() + ":" + next.port(),
                                "Kvetch contacts only the addresses that you give it. If that one is right, give it as the target."));
            }
            if (redirects == MAX_REDIRECTS) {
                throw new ProblemException(new Problem(
                        Problem.Kind.UNREACHABLE, "it redirects in a loop", "Check the proxy in front of it."));
            }
            request = request.newBuilder().url(next).build();
        }
    }

    private Request withCredentials(Request request) throws ProblemException {
        Request.Builder builder = request.newBuilder().header("User-Agent", "Kvetch");
        try {
            access.headers().forEach((name, value) -> builder.header(name, value.reveal()));
            access.secret()
                    .ifPresent(secret -> builder.header(
                            "Authorization", access.user().isEmpty() ? "Bearer " + secret.reveal() : basic(secret)));
        } catch (ConfigException missing) {
            throw new ProblemException(
                    new Problem(Problem.Kind.DENIED, missing.getMessage(), "Kvetch needs it to sign in."));
        } catch (IllegalArgumentException unfit) {
            // OkHttp's message would show the value.
            throw new ProblemException(new Problem(
                    Problem.Kind.DENIED,
                    "a credential holds a line break or a character outside ASCII",
                    "Check the key or header."));
        }
        return builder.build();
    }

    private String basic(Secret password) {
        return Credentials.basic(access.user(), password.reveal(), UTF_8);
    }
}

package dev.kvetch.ingest.scrape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.profile.ModelPages;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.ingest.exposition.HostedModels;
import dev.kvetch.ingest.exposition.HostedModels.State;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Endpoint;
import dev.kvetch.net.ProblemException;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import okhttp3.HttpUrl;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Scrapes a server that loads models on demand, and joins the pages of those that are loaded and awake. */
final class ModelHost {
    private static final int MOST_READ = 64;
    private static final int MOST_LISTED = 5000;

    private final Profile profile;
    private final ModelPages pages;

    ModelHost(Profile profile) {
        this.profile = profile;
        this.pages = profile.modelPages().orElseThrow();
    }

    /**
     * Empty when another kind of server now answers.
     *
     * @param metrics where it names a model, only that one is read
     */
    Optional<byte[]> read(Endpoint server, HttpUrl metrics) throws IOException {
        // Listed anew each time, since asking a model that has fallen asleep would wake it.
        Map<String, State> states = list(server).orElse(null);
        if (states == null) {
            return Optional.empty();
        }
        String only = metrics.queryParameter(pages.parameter());
        states.keySet().removeIf(model -> only != null && !only.equals(model));
        HostedModels models = new HostedModels(profile.id(), states);

        // All at once, so that a busy model does not age the list while the others wait.
        Map<String, Future<byte[]>> asked = new LinkedHashMap<>();
        for (String model : models.names(State.READ)) {
            if (asked.size() < MOST_READ) {
                asked.put(model, ask(server, metrics, model));
            } else {
                states.put(model, State.SILENT);
            }
        }
        StringBuilder text = new StringBuilder();
        Map<String, IOException> failures = new LinkedHashMap<>();
        for (Map.Entry<String, Future<byte[]>> one : asked.entrySet()) {
            try {
                text.append(HostedModels.labelled(new String(answer(one.getValue()), UTF_8), profile, one.getKey()));
            } catch (MetricsPage.NotMetrics off) {
                states.put(one.getKey(), State.UNMETERED);
            } catch (IOException failed) {
                failures.put(one.getKey(), failed);
            }
        }
        if (!failures.isEmpty()) {
            excuse(failures, states, list(server).orElse(Map.of()));
        }
        if (!failures.isEmpty() && models.names(State.READ).isEmpty()) {
            throw failures.values().iterator().next();
        }
        return Optional.of((models.page() + text).getBytes(UTF_8));
    }

    /** A model that was unloaded after it was listed has not failed. */
    private static void excuse(Map<String, IOException> failures, Map<String, State> states, Map<String, State> since) {
        for (String model : failures.keySet()) {
            State now = since.getOrDefault(model, State.RESTING);
            states.put(model, now == State.READ ? State.SILENT : now);
        }
        failures.keySet().removeIf(model -> states.get(model) != State.SILENT);
    }

    private Optional<Map<String, State>> list(Endpoint server) throws IOException {
        JsonNode items;
        try (Response response =
                server.get(server.address().resolve(pages.list()), "application/json", MetricsPage.TIMEOUT)) {
            if (response.code() == 404) {
                return Optional.empty();
            }
            if (!response.isSuccessful()) {
                throw new ProblemException(Problems.of(response, server));
            }
            items = JsonMapper.shared().readTree(Endpoint.body(response)).at(pages.items());
        } catch (JacksonException notJson) {
            throw unlisted();
        }
        if (!items.isArray()) {
            throw unlisted();
        }
        List<JsonNode> described = items.valueStream()
                .filter(item -> item.at(pages.name()).isString()
                        && item.at(pages.state()).isString())
                .limit(MOST_LISTED)
                .toList();
        Map<String, State> states = new TreeMap<>(Text.NAME_ORDER.thenComparing(Comparator.naturalOrder()));
        described.forEach(item -> states.put(item.at(pages.name()).asString(), stateOf(item)));
        return described.isEmpty() && !items.isEmpty() ? Optional.empty() : Optional.of(states);
    }

    private State stateOf(JsonNode item) {
        if (pages.awake().contains(item.at(pages.state()).asString())) {
            return State.READ;
        }
        return pages.failed()
                        .map(item::at)
                        .filter(flag -> flag.isBoolean() && flag.asBoolean())
                        .isPresent()
                ? State.FAILED
                : State.RESTING;
    }

    private ProblemException unlisted() {
        return new ProblemException(new Problem(
                Problem.Kind.UNREACHABLE,
                pages.list() + " is not a list of models",
                "Kvetch needs it to know which models are loaded. Check the proxy in front of the server."));
    }

    private Future<byte[]> ask(Endpoint server, HttpUrl metrics, String model) {
        HttpUrl.Builder url = metrics.newBuilder().setQueryParameter(pages.parameter(), model);
        pages.query().forEach(url::setQueryParameter);
        FutureTask<byte[]> page = new FutureTask<>(() -> MetricsPage.read(server, url.build()));
        new DaemonThreads("kvetch-scrape-model").newThread(page).start();
        return page;
    }

    private static byte[] answer(Future<byte[]> page) throws IOException, MetricsPage.NotMetrics {
        try {
            return page.get();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof MetricsPage.NotMetrics other) {
                throw other;
            }
            throw failed.getCause() instanceof IOException known ? known : new IOException(failed);
        }
    }
}

package dev.kvetch.ingest.scrape;

import com.sun.net.httpserver.HttpHandler;
import dev.kvetch.TestServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.HttpUrl;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers as llama-server b9222 did in router mode, and notes each request that would load or wake a model. */
public final class MockModelHost implements AutoCloseable {
    /** By name: the server's own word, or "failed"; or, for one that is listed as loaded, "broken", "unmetered" or "leaving". */
    public final Map<String, String> models = new ConcurrentSkipListMap<>();

    public final Map<String, Integer> tokens = new ConcurrentHashMap<>();
    public final List<String> disturbed = new CopyOnWriteArrayList<>();
    public final TestServer server = new TestServer();

    public MockModelHost() throws IOException {
        server.on("/props", TestServer.answer(200, "application/json", "{\"role\":\"router\",\"max_instances\":4}"))
                .on(
                        "/v1/models",
                        exchange -> TestServer.answer(200, "application/json", list())
                                .handle(exchange))
                .on(
                        "/metrics",
                        exchange -> metrics(HttpUrl.get("http://host" + exchange.getRequestURI()))
                                .handle(exchange));
    }

    private String list() {
        ObjectNode list = JsonMapper.shared().createObjectNode();
        ArrayNode data = list.putArray("data");
        models.forEach((name, state) -> data.addObject()
                .put("id", name)
                .put("owned_by", "llamacpp")
                .putObject("status")
                .put("failed", state.equals("failed"))
                .put("value", state.replace("failed", "unloaded").replaceAll("broken|unmetered|leaving", "loaded")));
        return list.toString();
    }

    private HttpHandler metrics(HttpUrl url) {
        String model = url.queryParameter("model");
        if (model == null) {
            return error(400, "model name is missing from the request");
        }
        String state = models.getOrDefault(model, "unloaded");
        if (state.equals("sleeping") || !"false".equals(url.queryParameter("autoload"))) {
            disturbed.add(model);
        }
        models.replace(model, "leaving", "unloaded");
        return switch (state) {
            case "loaded", "sleeping" ->
                TestServer.metrics("# TYPE llamacpp:tokens_predicted_total counter\nllamacpp:tokens_predicted_total "
                        + tokens.getOrDefault(model, 0)
                        + "\nllamacpp:requests_processing 0\nllamacpp:requests_deferred 0\n");
            case "broken" -> error(500, "proxy error");
            case "unmetered" -> error(501, "This server does not support metrics endpoint.");
            default -> error(400, "model is not loaded");
        };
    }

    private static HttpHandler error(int status, String message) {
        return TestServer.answer(status, "application/json", "{\"error\":{\"message\":\"" + message + "\"}}");
    }

    @Override
    public void close() {
        server.close();
    }
}

package dev.kvetch.present.json;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.topology.Device;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The JSON that scripts read. docs/cli.md describes it; fields may be added, and never removed or renamed. */
public final class Json {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Escaped, so that the output is right in any locale. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(tools.jackson.core.json.JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return NODES.objectNode();
    }

    public static String line(JsonNode node) {
        return MAPPER.writeValueAsString(node);
    }

    public static <T> ArrayNode array(Collection<T> items, Function<T, JsonNode> each) {
        ArrayNode array = NODES.arrayNode();
        items.forEach(item -> array.add(each.apply(item)));
        return array;
    }

    public static ArrayNode texts(Collection<String> texts) {
        return array(texts, NODES::stringNode);
    }

    /** Null for what is not finite; a whole number has no decimal point. */
    public static JsonNode number(double value) {
        if (!Double.isFinite(value)) {
            return NODES.nullNode();
        }
        return value == Math.rint(value) && Math.abs(value) < 1e15
                ? NODES.numberNode((long) value)
                : NODES.numberNode(value);
    }

    public static JsonNode number(OptionalDouble value) {
        return number(value.orElse(Double.NaN));
    }

    /** NaN where {@link #number} wrote null. */
    static double read(JsonNode json, String field) {
        return json.path(field).isNumber() ? json.path(field).asDouble() : Double.NaN;
    }

    public static ObjectNode snapshot(Snapshot snapshot) {
        return object().put("t", snapshot.time())
                .put("scrapes", snapshot.scrapes())
                .put("failed_scrapes", snapshot.failedScrapes())
                .set("warnings", texts(snapshot.warnings()))
                .set("targets", array(snapshot.targets(), Json::target))
                .set("replicas", array(snapshot.replicas(), Json::replica))
                .set("gpus", array(snapshot.gpus(), Json::gpu))
                .set("incidents", array(snapshot.openIncidents(), Json::incident))
                .set(
                        "events",
                        array(
                                snapshot.events().stream()
                                        .filter(event -> snapshot.time() - event.time() <= 60_000)
                                        .toList(),
                                Json::event));
    }

    public static ObjectNode replica(ReplicaStatus replica) {
        ObjectNode json = object().put("name", replica.name())
                .put("engine", replica.engine())
                .put("model", orNull(replica.model()))
                .put("health", replica.health().name().toLowerCase(Locale.ROOT));
        replica.problem().ifPresent(problem -> json.put("error", problem.message()));
        return json.set("gpus", texts(replica.gpus()))
                .set("warnings", texts(replica.warnings()))
                .set("kpis", readings(replica.readings(), List.of(Kpi.values())));
    }

    public static ObjectNode gpu(GpuStatus gpu) {
        Device device = gpu.device();
        return object().put("id", device.id())
                .put("model", orNull(device.model()))
                .put("host", orNull(device.host()))
                .put("index", orNull(device.index()))
                .put("mig_instance", orNull(device.instance()))
                .put("mig_profile", orNull(device.slice()))
                .set("pods", texts(device.pods()))
                .set("replicas", texts(gpu.replicas()))
                .set("age", number(gpu.age()))
                .set("kpis", readings(gpu.readings(), Kpi.in(Kpi.Group.GPU)));
    }

    public static JsonNode incident(Incident incident) {
        return MAPPER.valueToTree(IncidentJson.of(incident));
    }

    private static ObjectNode event(Event event) {
        return object().put("t", event.time())
                .put("source", event.source())
                .put("kind", event.kind().name().toLowerCase(Locale.ROOT))
                .put("text", event.text());
    }

    private static ObjectNode target(TargetStatus target) {
        return object().put("name", target.name())
                .put("kind", orNull(target.kind()))
                .put("error", target.problem().map(Problem::message).orElse(null))
                .put("malformed_lines", target.malformedLines())
                .set("scrape_seconds", number(target.scrapeSeconds()))
                .set("warnings", texts(target.warnings()));
    }

    private static ObjectNode readings(Readings readings, List<Kpi> kpis) {
        ObjectNode json = object();
        kpis.forEach(kpi -> json.set(kpi.id(), reading(readings.get(kpi))));
        return json;
    }

    private static ObjectNode reading(Reading reading) {
        ObjectNode json = object();
        if (reading instanceof Reading.Missing missing) {
            json.put("missing", missing.reason().id());
            return missing.hint().isEmpty() ? json : json.put("hint", missing.hint());
        }
        if (reading instanceof Reading.Spread spread) {
            json.set("count", number(spread.observed().count()))
                    .set("mean", number(spread.observed().mean()));
            for (Stat stat : List.of(Stat.P50, Stat.P95, Stat.P99)) {
                Percentile percentile = spread.percentile(stat);
                json.set(
                        stat.label(),
                        object().set("value", number(percentile.value()))
                                .set("low", number(percentile.low()))
                                .set("high", number(percentile.high())));
            }
        } else {
            json.set(reading instanceof Reading.Total ? "total" : "value", number(reading.figure()));
        }
        if (reading instanceof Reading.Mean mean) {
            json.set("count", number(mean.count())).set("mean", number(mean.mean()));
        }
        if (reading instanceof Reading.Outcomes outcomes) {
            json.set("count", number(outcomes.count()));
            outcomes.counts().keySet().forEach(outcome -> json.set(outcome.id(), number(outcomes.share(outcome))));
        }
        return reading.estimated() ? json.put("estimated", true) : json;
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}

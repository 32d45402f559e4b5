package dev.kvetch.report;

import dev.kvetch.model.Capacity;
import dev.kvetch.model.Cause;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.LoadKind;
import dev.kvetch.model.Measure;
import dev.kvetch.model.Slo;
import dev.kvetch.model.SweepRun;
import dev.kvetch.model.SweepStep;
import dev.kvetch.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A sweep as JSON, which is also the form in which runs are kept and compared. */
public final class SweepJson {
    public static final int VERSION = 1;
    private static final int LARGEST = 4 * 1024 * 1024;

    private SweepJson() {}

    public static ObjectNode of(SweepRun run) {
        Capacity capacity = Capacity.of(run);
        ObjectNode remedies = Json.object();
        new TreeMap<>(run.remedies()).forEach((cause, text) -> remedies.put(cause.id(), text));
        return Json.object()
                .put("kind", "sweep")
                .put("version", VERSION)
                .put("t", run.started())
                .put("target", run.target())
                .put("model", run.model())
                .put("by", run.kind().id())
                .put("workload", run.workload())
                .set(
                        "slo",
                        Json.object()
                                .put("id", run.slo().id())
                                .put("name", run.slo().name())
                                .set(
                                        "limits",
                                        Json.array(
                                                SweepRun.limitsOf(run.slo()),
                                                limit -> Json.object()
                                                        .put("kpi", limit.kpi().id())
                                                        .put("percentile", limit.percentile())
                                                        .put("limit", limit.first()))))
                .set("gpu_price", Json.number(run.gpuPrice()))
                .set("gpus", Json.number(run.gpus()))
                .put("summary", capacity.headline())
                .put("inconclusive", !capacity.conclusive())
                .set("doubts", Json.texts(capacity.doubts()))
                .set(
                        "capacity",
                        capacity.best()
                                .<JsonNode>map(step -> Json.object()
                                        .set("load", Json.number(step.load()))
                                        .put("at_least", capacity.atLeast())
                                        .set("requests_per_second", Json.number(step.requestRate()))
                                        .set("goodput", Json.number(step.goodput()))
                                        .set("output_tokens_per_second", Json.number(step.tokenRate()))
                                        .set("concurrent_users", Json.number(step.inFlight()))
                                        .set(
                                                "cost_per_million_tokens",
                                                Json.number(capacity.costPerMillionTokens(step))))
                                .orElse(Json.object().nullNode()))
                .set("knee", Json.number(capacity.knee().orElse(Double.NaN)))
                .set(
                        "limit",
                        Json.object()
                                .put("id", capacity.limit().kind().id())
                                .put("evidence", capacity.limit().evidence())
                                .put("remedy", capacity.limit().remedy()))
                .put("ending", run.ending())
                .set("run_doubts", Json.texts(run.doubts()))
                .set("remedies", remedies)
                .set(
                        "steps",
                        Json.array(
                                run.steps(),
                                step -> step(step)
                                        .put("zone", capacity.zone(step).id())));
    }

    /** @throws IOException with a message for the user */
    public static SweepRun read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode json = JsonMapper.shared().readTree(Text.decode(in.readNBytes(LARGEST)));
            if (json.path("version").asInt(1) > VERSION) {
                throw new IOException(file + " was written by a newer Kvetch");
            }
            JsonNode slo = json.required("slo");
            Map<Cause, String> remedies = new EnumMap<>(Cause.class);
            Stream.of(Cause.values())
                    .filter(cause -> json.path("remedies").has(cause.id()))
                    .forEach(cause -> remedies.put(cause, text(json.path("remedies"), cause.id())));
            return new SweepRun(
                            json.required("t").asLong(),
                            text(json, "target"),
                            text(json, "model"),
                            LoadKind.valueOf(upper(json, "by")),
                            text(json, "workload"),
                            new Slo(
                                    text(slo, "id"),
                                    text(slo, "name"),
                                    slo.path("limits")
                                            .valueStream()
                                            .map(limit -> new Slo.Limit(
                                                    Kpi.valueOf(upper(limit, "kpi")),
                                                    Json.read(limit, "percentile"),
                                                    Json.read(limit, "limit"),
                                                    Double.POSITIVE_INFINITY))
                                            .toList()),
                            optional(json, "gpu_price"),
                            optional(json, "gpus"),
                            List.of(),
                            Map.of(),
                            "",
                            List.of())
                    .with(
                            json.required("steps")
                                    .valueStream()
                                    .map(SweepJson::step)
                                    .toList(),
                            remedies,
                            text(json, "ending"),
                            texts(json, "run_doubts"));
        } catch (JacksonException | IllegalArgumentException other) {
            throw new IOException(file + " is not the JSON of a sweep, as kvetch sweep -o FILE.json writes it", other);
        } catch (FileSystemException unreadable) {
            throw new IOException(
                    file + (unreadable instanceof NoSuchFileException ? ": no such file" : " cannot be read"),
                    unreadable);
        }
    }

    private static ObjectNode step(SweepStep step) {
        ObjectNode json = Json.object()
                .set("load", Json.number(step.load()))
                .put("t", step.started())
                .set("seconds", Json.number(step.seconds()))
                .put("requests", step.requests())
                .put("failed", step.failed())
                .put("good", step.good())
                .set("requests_per_second", Json.number(step.requestRate()))
                .set("output_tokens_per_second", Json.number(step.tokenRate()))
                .set("goodput", Json.number(step.goodput()))
                .set("in_flight", Json.number(step.inFlight()));
        step.latencies()
                .forEach((measure, figures) -> json.set(
                        measure.id(),
                        Json.object()
                                .set("mean", Json.number(figures.mean()))
                                .set("p50", Json.number(figures.p50()))
                                .set("p95", Json.number(figures.p95()))
                                .set("p99", Json.number(figures.p99()))));
        SweepStep.Engine engine = step.engine();
        return json.set(
                        "engine",
                        Json.object()
                                .set("running", Json.number(engine.running()))
                                .set("peak_running", Json.number(engine.peakRunning()))
                                .set("waiting", Json.number(engine.waiting()))
                                .set("peak_kv_usage", Json.number(engine.peakKvUsage()))
                                .set("preemptions", Json.number(engine.preemptions()))
                                .set("prefix_hit_rate", Json.number(engine.hitRate()))
                                .set("ttft", Json.number(engine.ttft()))
                                .set("gpu_bandwidth", Json.number(engine.bandwidth()))
                                .set("gpus", Json.number(engine.gpus())))
                .put("inside_slo", step.insideSlo())
                .set("breaches", Json.texts(step.breaches()))
                .put("overloaded", step.overloaded())
                .set("doubts", Json.texts(step.doubts()));
    }

    private static SweepStep step(JsonNode json) {
        Map<Measure, SweepStep.Figures> latencies = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            JsonNode figures = json.path(measure.id());
            latencies.put(
                    measure,
                    new SweepStep.Figures(
                            Json.read(figures, "mean"),
                            Json.read(figures, "p50"),
                            Json.read(figures, "p95"),
                            Json.read(figures, "p99")));
        }
        JsonNode engine = json.path("engine");
        return new SweepStep(
                json.required("load").asDouble(),
                json.path("t").asLong(0),
                Json.read(json, "seconds"),
                json.path("requests").asInt(0),
                json.path("failed").asInt(0),
                json.path("good").asInt(0),
                Json.read(json, "requests_per_second"),
                Json.read(json, "output_tokens_per_second"),
                Json.read(json, "goodput"),
                Json.read(json, "in_flight"),
                latencies,
                new SweepStep.Engine(
                        Json.read(engine, "running"),
                        Json.read(engine, "peak_running"),
                        Json.read(engine, "waiting"),
                        Json.read(engine, "peak_kv_usage"),
                        Json.read(engine, "preemptions"),
                        Json.read(engine, "prefix_hit_rate"),
                        Json.read(engine, "ttft"),
                        Json.read(engine, "gpu_bandwidth"),
                        Json.read(engine, "gpus")),
                texts(json, "breaches"),
                json.path("overloaded").asBoolean(false),
                texts(json, "doubts"));
    }

    private static OptionalDouble optional(JsonNode json, String field) {
        return DoubleStream.of(Json.read(json, field)).filter(Double::isFinite).findFirst();
    }

    private static String upper(JsonNode json, String field) {
        return text(json, field).toUpperCase(Locale.ROOT);
    }

    private static String text(JsonNode json, String field) {
        return Text.line(json.path(field).asString(""), 600);
    }

    private static List<String> texts(JsonNode json, String field) {
        return json.path(field)
                .valueStream()
                .map(text -> Text.line(text.asString(""), 600))
                .toList();
    }
}

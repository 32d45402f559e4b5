package dev.kvetch.storage.format;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The ids under which one enum's values are stored. Each list is what version 1 knows, in the order in which it writes
 * them. Never add to one: a release that reads only version 1 takes any other id for damage.
 */
public final class IdTable<E> {
    public static final IdTable<Signal> SIGNAL = new IdTable<>("signal", Signal.values(), Signal::id, """
            ttft queue_time prefill_time decode_time itl tpot e2e prompt_length output_length requests completed
            truncated aborted failed errors rejections prompt_tokens output_tokens prefill_seconds preemptions steps
            prefix_hits prefix_queries draft_tokens accepted_tokens running waiting swapped batch_size batch_limit
            kv_usage kv_capacity kv_bytes prefix_hit_rate spec_acceptance start_time uptime gpu_util gpu_sm_active
            gpu_tensor_active gpu_memory_used gpu_memory_total gpu_bandwidth gpu_power gpu_power_limit gpu_energy
            gpu_temperature gpu_clock gpu_throttle gpu_xid gpu_ecc gpu_nvlink gpu_pcie arrivals gpu_age gpu_count
            gpu_own_power gpu_seconds""");
    static final IdTable<Cause> CAUSE =
            new IdTable<>("cause", Cause.values(), cause -> cause.id().replace('-', '_'), """
            load long_prompts kv_pressure restart cache_miss prefill_stall bandwidth spec_decode slow_device
            host_bound stall routing_skew gateway errors unreachable unexplained""");
    public static final IdTable<Kpi> KPI = new IdTable<>("KPI", Kpi.values(), Kpi::id, """
            ttft queue_time prefill_time ttft_overhead decode_time itl tpot e2e arrival_rate request_rate
            prompt_length output_length prompt_tokens output_tokens total_tokens output_tokens_per_gpu running waiting
            swapped batch_size batch_limit preemptions steps kv_usage kv_capacity kv_memory_share prefix_hit_rate
            finish_reasons errors rejections spec_acceptance gpu_util gpu_sm_active gpu_tensor_active gpu_memory_used
            gpu_memory_total gpu_memory_usage gpu_bandwidth gpu_power gpu_temperature gpu_clock gpu_throttle gpu_xid
            gpu_ecc gpu_nvlink gpu_pcie cost_per_million_tokens cost_per_request gpu_hours tokens_per_joule
            concurrent_users""");
    static final IdTable<Root.Kind> ROOT = new IdTable<>("kind of root", Root.Kind.values(), Root.Kind::id, "replicas");

    static final IdTable<Fact.From> FIGURE_ORIGIN =
            new IdTable<>("origin of a figure", Fact.From.values(), Fact.From::id, "frames");

    static final IdTable<Stat> STAT = new IdTable<>("statistic", Stat.values(), Stat::label, "mean p50 p95 p99 max");
    static final IdTable<Severity> SEVERITY =
            new IdTable<>("severity", Severity.values(), Severity::id, "info warning critical");
    static final IdTable<Explanation.Confidence> CONFIDENCE =
            new IdTable<>("confidence", Explanation.Confidence.values(), Explanation.Confidence::id, "low medium high");
    static final IdTable<Recorded> RECORDED = new IdTable<>(
            "time of recording",
            Recorded.values(),
            Recorded::id,
            "step arrive admit first chunk finish periodic start");
    public static final IdTable<Reading.Reason> REASON = new IdTable<>(
            "reason",
            Reading.Reason.values(),
            reason -> reason.id().replace('-', '_'),
            "not_exposed no_requests warming_up stale unreachable");
    public static final IdTable<Pairing> PAIRING =
            new IdTable<>("probe pair", Pairing.values(), Pairing::id, "none gateway peer cache freeze");
    static final IdTable<ProbeFinding.Outcome> OUTCOME = new IdTable<>(
            "outcome", ProbeFinding.Outcome.values(), ProbeFinding.Outcome::id, "confirmed cleared inconclusive");
    public static final IdTable<ProbeSpec.Api> API =
            new IdTable<>("API", ProbeSpec.Api.values(), ProbeSpec.Api::id, "auto chat completions triton");
    public static final IdTable<Quantiles.Method> METHOD =
            new IdTable<>("percentile method", Quantiles.Method.values(), Quantiles.Method::id, "fitted linear");
    public static final IdTable<LoadKind> LOAD =
            new IdTable<>("kind of load", LoadKind.values(), LoadKind::id, "concurrency rate");
    public static final IdTable<Event.Kind> EVENT = new IdTable<>(
            "kind of event",
            Event.Kind.values(),
            kind -> switch (kind) {
                case RESTART -> "restart";
                case PROBE -> "probe";
                case SETTING -> "setting";
                case XID -> "xid";
                case THROTTLE -> "throttle";
                case NOTE -> "note";
                case JOINED -> "joined";
                case LEFT -> "left";
                case ACCEPTED -> "accepted";
                case ROLLOUT -> "rollout";
                case SCALING -> "scaling";
                case CHANGE -> "change";
            },
            "restart probe setting xid throttle note joined left accepted");
    static final IdTable<Response.Kind> RESPONSE = new IdTable<>(
            "kind of response",
            Response.Kind.values(),
            Response.Kind::id,
            "acknowledged handed_back silenced silence_ended note");
    static final IdTable<Alert.Kind> ALERT = new IdTable<>(
            "kind of alert",
            Alert.Kind.values(),
            Alert.Kind::id,
            "opened changed acknowledged handed_back unsilenced resolved");
    public static final IdTable<Role> ROLE = new IdTable<>("role", Role.values(), Role::id, "both");

    static final IdTable<Chunk.Kind> CHUNK = new IdTable<>(
            "kind of chunk",
            Chunk.Kind.values(),
            kind -> switch (kind) {
                case ANSWER -> "answer";
                case REASONING -> "reasoning";
                case TOOL_CALL -> "tool_call";
            },
            "answer reasoning tool_call");
    static final IdTable<Problem.Kind> PROBLEM = new IdTable<>(
            "kind of problem",
            Problem.Kind.values(),
            kind -> switch (kind) {
                case UNREACHABLE -> "unreachable";
                case TUNNEL -> "tunnel";
                case DENIED -> "denied";
                case NO_METRICS -> "no_metrics";
            },
            "unreachable tunnel denied no_metrics");

    public static final IdTable<Health> HEALTH = new IdTable<>(
            "health",
            Health.values(),
            health -> health.word().toLowerCase(Locale.ROOT),
            "fine unknown warning critical");
    public static final IdTable<Scope.Kind> SCOPE = new IdTable<>(
            "kind of scope",
            Scope.Kind.values(),
            kind -> switch (kind) {
                case FLEET -> "fleet";
                case MODEL -> "model";
                case REPLICA -> "replica";
            },
            "fleet model replica");
    public static final IdTable<ReplicaStatus.Suspicion> SUSPICION = new IdTable<>(
            "suspicion",
            ReplicaStatus.Suspicion.values(),
            suspicion -> switch (suspicion) {
                case STALLED -> "stalled";
                case FAILING -> "failing";
            },
            "stalled failing");

    final String noun;
    final List<String> version1;
    private final Map<E, String> ids = new HashMap<>();
    private final Map<String, E> byId = new HashMap<>();
    private final List<E> values;

    private IdTable(String noun, E[] all, Function<E, String> id, String version1) {
        this.noun = noun;
        this.version1 = List.of(version1.split("\\s+", -1));
        for (E value : all) {
            ids.put(value, id.apply(value));
            byId.put(id.apply(value), value);
        }
        this.values = Stream.concat(this.version1.stream().map(byId::get).filter(Objects::nonNull), Stream.of(all))
                .distinct()
                .toList();
    }

    /** In the order in which they are written, which does not follow the enum's. */
    public List<E> values() {
        return values;
    }

    String id(E value) {
        return Objects.requireNonNull(ids.get(value));
    }

    Optional<E> find(String id) {
        return Optional.ofNullable(byId.get(id.toLowerCase(Locale.ROOT)));
    }
}

package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.LengthSpread;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A pool and its capacity.
 *
 * @param fit absent when it is that of the pool of the same name in the message before
 */
public record PoolV1(
        @JsonProperty("name") String name,
        @JsonProperty("model") String model,
        @JsonProperty("members") Map<String, Float> members,
        @JsonProperty("faulty") List<String> faulty,
        @JsonProperty("rate") double rate,
        @JsonProperty("peak") OptionalDouble peak,
        @JsonProperty("unread") int unread,
        @JsonProperty("fit") Optional<FitV1> fit) {
    record FitV1(
            @JsonProperty("learnt") Optional<ModelV1> learnt,
            @JsonProperty("max_rate") EstimateV1 maxRate,
            @JsonProperty("slo_rate") EstimateV1 sloRate,
            @JsonProperty("limit") String limit,
            @JsonProperty("breaks_first") Optional<String> breaksFirst) {
        static FitV1 from(PoolFit.Result fit, IdMapper ids) {
            Limits limits = fit.limits();
            return new FitV1(
                    fit.learnt().map(ModelV1::from),
                    EstimateV1.from(limits.maxRate(), ids),
                    EstimateV1.from(limits.sloRate(), ids),
                    limits.limit().id(),
                    limits.breaksFirst().map(kpi -> ids.id(IdTable.KPI, kpi)));
        }

        PoolFit toModel(IdMapper ids) {
            return PoolFit.of(new PoolFit.Result(
                    learnt.map(ModelV1::toModel),
                    new Limits(
                            maxRate.toModel(ids),
                            sloRate.toModel(ids),
                            Stream.of(Bottleneck.Kind.values())
                                    .filter(kind -> kind.id().equals(limit))
                                    .findFirst()
                                    .orElse(Bottleneck.Kind.UNKNOWN),
                            breaksFirst.flatMap(kpi -> ids.find(IdTable.KPI, kpi)))));
        }
    }

    /** @param costs the best and then the draws, each as its six figures */
    record ModelV1(
            @JsonProperty("costs") List<List<Double>> costs,
            @JsonProperty("fresh") double fresh,
            @JsonProperty("fresh_shape") List<Double> freshShape,
            @JsonProperty("cached_share") double cachedShare,
            @JsonProperty("output") double output,
            @JsonProperty("output_shape") List<Double> outputShape,
            @JsonProperty("prefixes") double prefixes,
            @JsonProperty("burstiness") double burstiness,
            @JsonProperty("tokens_per_step") double tokensPerStep,
            @JsonProperty("cap") int cap,
            @JsonProperty("cap_source") String capSource,
            @JsonProperty("kv_tokens") double kvTokens,
            @JsonProperty("ranks") int ranks,
            @JsonProperty("front_end") double frontEnd,
            @JsonProperty("seen_batch") double seenBatch,
            @JsonProperty("seconds") double seconds) {
        static ModelV1 from(ReplicaModel model) {
            RequestMix mix = model.mix();
            return new ModelV1(
                    Stream.concat(Stream.of(model.cost()), model.draws().stream())
                            .map(cost -> List.of(
                                    cost.base(),
                                    cost.perRootOfBatch(),
                                    cost.perContextToken(),
                                    cost.perPromptToken(),
                                    cost.overlap(),
                                    cost.attentionTokens()))
                            .toList(),
                    mix.fresh().mean(),
                    mix.fresh().shape(),
                    mix.cachedShare(),
                    mix.output().mean(),
                    mix.output().shape(),
                    mix.prefixes(),
                    mix.burstiness(),
                    mix.tokensPerStep(),
                    model.cap().requests(),
                    model.cap().source().id(),
                    model.kvTokens(),
                    model.ranks(),
                    model.frontEndSeconds(),
                    model.seenBatch(),
                    model.seconds());
        }

        ReplicaModel toModel() {
            List<StepCost> all = costs.stream()
                    .map(cost ->
                            new StepCost(cost.get(0), cost.get(1), cost.get(2), cost.get(3), cost.get(4), cost.get(5)))
                    .toList();
            return new ReplicaModel(
                    all.get(0),
                    all.subList(1, all.size()),
                    new RequestMix(
                            new LengthSpread(fresh, freshShape),
                            cachedShare,
                            new LengthSpread(output, outputShape),
                            prefixes,
                            burstiness,
                            tokensPerStep),
                    new BatchCap(
                            cap,
                            Stream.of(BatchCap.Source.values())
                                    .filter(source -> source.id().equals(capSource))
                                    .findFirst()
                                    .orElse(BatchCap.Source.UNKNOWN)),
                    kvTokens,
                    ranks,
                    frontEnd,
                    seenBatch,
                    seconds);
        }
    }

    public static List<PoolV1> from(List<Pool> pools, List<Pool> before, IdMapper ids) {
        return pools.stream()
                .map(pool -> {
                    Map<String, Float> members = new TreeMap<>();
                    pool.members().forEach((name, rate) -> members.put(name, rate.floatValue()));
                    return new PoolV1(
                            pool.name(),
                            pool.model(),
                            members,
                            List.copyOf(pool.faulty()),
                            pool.rate(),
                            DoubleStream.of(pool.peak())
                                    .filter(Double::isFinite)
                                    .findFirst(),
                            pool.unread(),
                            Optional.of(pool.fit())
                                    .filter(fit -> !fitOf(pool.name(), before).equals(Optional.of(fit)))
                                    .map(fit -> FitV1.from(fit.get(), ids)));
                })
                .toList();
    }

    public Pool toModel(List<Pool> before, Slo slo, IdMapper ids) {
        Map<String, Double> rates = new TreeMap<>();
        members.forEach((member, its) -> rates.put(member, its.doubleValue()));
        return new Pool(
                name,
                model,
                Collections.unmodifiableMap(rates),
                Set.copyOf(faulty),
                rate,
                peak.orElse(Double.NaN),
                slo.of(model),
                fit.map(given -> given.toModel(ids))
                        .or(() -> fitOf(name, before))
                        .orElseThrow(),
                unread);
    }

    private static Optional<PoolFit> fitOf(String name, List<Pool> pools) {
        return pools.stream()
                .filter(pool -> pool.name().equals(name))
                .map(Pool::fit)
                .findFirst();
    }
}

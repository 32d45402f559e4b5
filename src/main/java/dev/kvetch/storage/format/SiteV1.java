package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.SloFile;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Prices;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;
import okhttp3.HttpUrl;

/** The settings that a recording was judged by. Times are seconds. Its targets are names only, and are never contacted. */
public record SiteV1(
        @JsonProperty("name") String name,
        @JsonProperty("slo") SloV1 slo,
        @JsonProperty("interval") double interval,
        @JsonProperty("window") double window,
        @JsonProperty("gpu_price") OptionalDouble gpuPrice,

        @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("card_prices")
        Optional<Map<String, Double>> cardPrices,

        @JsonProperty("percentiles") String percentiles,
        @JsonProperty("targets") List<TargetV1> targets) {
    /** @param period absent when it is the usual one */
    public record SloV1(
            @JsonProperty("id") String id,
            @JsonProperty("name") String name,
            @JsonProperty("limits") List<LimitV1> limits,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("period")
            Optional<Long> period,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("models")
            Optional<Map<String, SloV1>> models) {
        public static SloV1 from(Slo slo, IdMapper ids) {
            Map<String, SloV1> models = new TreeMap<>();
            slo.byModel().forEach((model, own) -> models.put(model, from(own, ids)));
            return new SloV1(
                    slo.id(),
                    slo.name(),
                    each(slo.limits(), limit -> LimitV1.from(limit, ids)),
                    Optional.of(slo.period())
                            .filter(own -> !own.equals(Slo.USUAL_PERIOD))
                            .map(Duration::toSeconds),
                    Optional.of(models).filter(some -> !some.isEmpty()));
        }

        public Slo toModel(IdMapper ids) {
            Map<String, Slo> byModel = new TreeMap<>();
            models.orElse(Map.of()).forEach((model, own) -> byModel.put(model, own.toModel(ids)));
            return new Slo(
                    id,
                    name,
                    each(limits, limit -> limit.toModel(ids)),
                    period.map(seconds -> SloFile.period(seconds + " s")).orElse(Slo.USUAL_PERIOD),
                    Collections.unmodifiableMap(byModel));
        }
    }

    record LimitV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("percentile") double percentile,
            @JsonProperty("warning") double warning,
            @JsonProperty("critical") double critical) {
        static LimitV1 from(Slo.Limit limit, IdMapper ids) {
            return new LimitV1(ids.id(IdTable.KPI, limit.kpi()), limit.percentile(), limit.warning(), limit.critical());
        }

        Slo.Limit toModel(IdMapper ids) {
            if (IdTable.SIGNAL.find(kpi).isEmpty()) {
                throw new IllegalArgumentException("only a KPI that is a signal can have a limit");
            }
            return new Slo.Limit(ids.get(IdTable.KPI, kpi), percentile, warning, critical);
        }
    }

    record TargetV1(
            @JsonProperty("name") String name,
            @JsonProperty("host") String host,
            @JsonProperty("hardware") HardwareV1 hardware,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("placement")
            Optional<PlacementV1> placement) {
        static TargetV1 from(Target target, IdMapper ids) {
            Target.Hardware its = target.hardware();
            return new TargetV1(
                    target.name(),
                    target.host(),
                    new HardwareV1(its.gpus(), its.pod(), its.gpuCount(), its.kvBytes()),
                    PlacementV1.from(target.declared(), ids));
        }

        Target toModel(IdMapper ids) {
            HttpUrl url = new HttpUrl.Builder()
                    .scheme("http")
                    .host(host)
                    .addPathSegment(name)
                    .build();
            return new Target(
                            name,
                            Optional.of(new Address(url, Optional.empty())),
                            Access.OPEN,
                            new Target.Hardware(
                                    List.copyOf(hardware.gpus()),
                                    hardware.pod(),
                                    hardware.gpuCount(),
                                    hardware.kvBytes()))
                    .withDiscovered(
                            placement.map(stored -> stored.toDeclared(ids)).orElse(Declared.NOTHING));
        }
    }

    record HardwareV1(
            @JsonProperty("gpus") List<String> gpus,
            @JsonProperty("pod") String pod,
            @JsonProperty("gpu_count") OptionalInt gpuCount,
            @JsonProperty("kv_bytes") OptionalDouble kvBytes) {}

    public static SiteV1 from(Site site, IdMapper ids) {

        return new SiteV1(
                site.name(),
                SloV1.from(site.slo(), ids),
                site.interval().toMillis() / 1000.0,
                site.window().toMillis() / 1000.0,
                site.gpuPrice(),
                Optional.of(site.prices().byCard()).filter(some -> !some.isEmpty()),
                ids.id(IdTable.METHOD, site.percentiles()),
                each(site.targets(), target -> TargetV1.from(target, ids)));
    }

    public Site toModel(IdMapper ids) {
        return new Site(
                name,
                Target.distinct(each(targets, target -> target.toModel(ids))),
                slo.toModel(ids),
                Site.parseInterval(Quantities.format(Unit.SECONDS, interval)),
                Site.parseWindow(Quantities.format(Unit.SECONDS, window)),
                new Prices(gpuPrice, Collections.unmodifiableMap(new TreeMap<>(cardPrices.orElse(Map.of())))),
                ids.get(IdTable.METHOD, percentiles),
                Optional.empty(),
                Paging.NONE);
    }
}

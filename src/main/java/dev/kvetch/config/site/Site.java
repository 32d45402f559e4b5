package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.KpiReader;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Quantiles;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import okhttp3.HttpUrl;

/**
 * The targets to watch, and the SLO and settings that they are judged by.
 *
 * @param window the span that rates and percentiles cover
 * @param webhook the URL that alerts are posted to; such URLs often hold a secret
 */
public record Site(
        String name,
        List<Target> targets,
        Slo slo,
        Duration interval,
        Duration window,
        Prices prices,
        Quantiles.Method percentiles,
        Optional<Secret> webhook,
        Paging paging) {
    public static final String DEFAULT_SLO = "chat";

    public static Site of(List<Target> targets, Profiles profiles) {
        return new Site(
                "",
                Target.distinct(targets),
                profiles.slo(DEFAULT_SLO),
                Duration.ofSeconds(1),
                Duration.ofSeconds(30),
                Prices.NONE,
                Quantiles.Method.FITTED,
                Optional.empty(),
                Paging.NONE);
    }

    public static Duration parseInterval(String text) {
        return Quantities.duration(text, Duration.ofMillis(100), Duration.ofMinutes(5));
    }

    public static Duration parseWindow(String text) {
        return Quantities.duration(text, Duration.ofSeconds(1), Duration.ofMinutes(10));
    }

    public static Quantiles.Method parsePercentiles(String text) {
        return Spelling.choose(text, "method", List.of(Quantiles.Method.values()), Quantiles.Method::id);
    }

    public static Secret parseWebhook(String text) {
        if (HttpUrl.parse(text.strip()) == null) {
            throw new ConfigException("a webhook is a URL that begins with http:// or https://");
        }
        return new Secret.Open(text.strip());
    }

    /** A window holds the frames that end after this. Half an interval's slack keeps jitter from adding one. */
    public long windowStart(long end) {
        return end - window.toMillis() + Math.min(interval.toMillis(), window.toMillis()) / 2;
    }

    /** For a card that has no price of its own. */
    public OptionalDouble gpuPrice() {
        return prices.usual();
    }

    /** @param models those whose figures are read together; they get limits only where all have the same */
    public KpiReader.Options readingOptions(OptionalDouble gpuPrice, Collection<String> models) {
        List<Slo> theirs =
                models.isEmpty() ? List.of(slo) : models.stream().map(slo::of).toList();
        OptionalDouble ttft = limit(theirs.get(0), Kpi.TTFT);
        OptionalDouble tpot = limit(theirs.get(0), Kpi.TPOT);
        return theirs.stream()
                        .skip(1)
                        .allMatch(one -> limit(one, Kpi.TTFT).equals(ttft)
                                && limit(one, Kpi.TPOT).equals(tpot))
                ? new KpiReader.Options(window, percentiles, gpuPrice, ttft, tpot)
                : new KpiReader.Options(window, percentiles, gpuPrice, OptionalDouble.empty(), OptionalDouble.empty());
    }

    private static OptionalDouble limit(Slo slo, Kpi kpi) {
        return slo.shown(kpi).stream()
                .mapToDouble(Slo.Limit::first)
                .filter(Double::isFinite)
                .findFirst();
    }

    /** As the replicas of one model are judged by it. */
    public Site forModel(String model) {
        return slo.byModel().containsKey(model) ? withSloAndPrice(slo.of(model), gpuPrice()) : this;
    }

    public Site withPrices(Prices others) {
        return new Site(name, targets, slo, interval, window, others, percentiles, webhook, paging);
    }

    public Site named(String newName) {
        return new Site(newName, targets, slo, interval, window, prices, percentiles, webhook, paging);
    }

    public Site withTargets(List<Target> newTargets) {
        return new Site(name, Target.distinct(newTargets), slo, interval, window, prices, percentiles, webhook, paging);
    }

    public Site withTiming(Duration newInterval, Duration newWindow) {
        return new Site(name, targets, slo, newInterval, newWindow, prices, percentiles, webhook, paging);
    }

    public Site withSloAndPrice(Slo newSlo, OptionalDouble newPrice) {
        return new Site(
                name, targets, newSlo, interval, window, prices.withUsual(newPrice), percentiles, webhook, paging);
    }

    public Site withPercentiles(Quantiles.Method method) {
        return new Site(name, targets, slo, interval, window, prices, method, webhook, paging);
    }

    public Site withWebhook(Optional<Secret> url) {
        return new Site(name, targets, slo, interval, window, prices, percentiles, url, paging);
    }

    public Site withPaging(Paging other) {
        return new Site(name, targets, slo, interval, window, prices, percentiles, webhook, other);
    }

    /** Those of its paging, and its webhook. */
    public List<Receiver> receivers() {
        return webhook.map(url -> paging.with(Receiver.of("webhook", Receiver.Kind.NEWS_WEBHOOK, url)))
                .orElse(paging)
                .receivers();
    }

    public Optional<Target> target(String targetName) {
        return targets.stream()
                .filter(target -> target.name().equals(targetName))
                .findFirst();
    }
}

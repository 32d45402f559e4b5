package dev.kvetch.config.profile;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The YAML form of an SLO, in {@code profiles/slo/} and in a site's overrides. */
public final class SloFile {
    private static final List<Kpi> LATENCIES = List.of(Kpi.TTFT, Kpi.ITL, Kpi.TPOT, Kpi.E2E, Kpi.QUEUE_TIME);
    private static final List<Kpi> LIMITED = Stream.concat(LATENCIES.stream(), Stream.of(Kpi.KV_USAGE, Kpi.WAITING))
            .toList();

    private SloFile() {}

    static Slo read(String id, Yaml yaml) {
        yaml.version(1).keys("version", "name", "limits", "period");
        return override(new Slo(id, yaml.text("name", id), List.of()), yaml);
    }

    /** From a site's keys. A model that names no SLO begins from the site's. */
    public static Slo ofSite(Yaml site, Slo usual, Function<String, Slo> named) {
        Slo own = override(site.get("slo", named).orElse(usual), site);
        Map<String, Slo> byModel = new TreeMap<>();
        for (Yaml.Entry model : site.entries("models")) {
            Yaml yaml = model.value();
            byModel.put(
                    model.key().text(),
                    yaml.isMap()
                            ? override(
                                    yaml.keys("slo", "limits", "period")
                                            .get("slo", named)
                                            .orElse(own),
                                    yaml)
                            : yaml.as(named));
        }
        return own.with(own.period(), Collections.unmodifiableMap(byModel));
    }

    /** The keys that {@link #ofSite} reads it from. */
    public static Map<String, Object> forSite(Slo slo, Function<String, Slo> named) {
        Slo base = named.apply(slo.id());
        Map<String, Object> keys = new LinkedHashMap<>(Map.of("slo", slo.id()));
        Map<String, Object> limits = differences(base, slo);
        if (!limits.isEmpty()) {
            keys.put("limits", limits);
        }
        if (!slo.period().equals(base.period())) {
            keys.put("period", Quantities.format(slo.period()));
        }
        if (!slo.byModel().isEmpty()) {
            Map<String, Object> models = new LinkedHashMap<>();
            slo.byModel().forEach((model, own) -> models.put(model, forSite(own, named)));
            keys.put("models", models);
        }
        return keys;
    }

    /** History is kept for no longer. */
    public static Duration period(String text) {
        return Quantities.duration(text, Duration.ofHours(1), Duration.ofDays(31));
    }

    private static Slo override(Slo base, Yaml yaml) {
        return override(base, yaml.entries("limits"))
                .with(yaml.get("period", SloFile::period).orElse(base.period()), Map.of());
    }

    /** The limits given for a KPI replace all that the base has for it. */
    public static Slo override(Slo base, List<Yaml.Entry> entries) {
        List<Slo.Limit> limits = new ArrayList<>(base.limits());
        for (Yaml.Entry entry : entries) {
            Kpi kpi = entry.key().as(key -> Spelling.choose(key, "KPI", LIMITED, Kpi::id));
            limits.removeIf(limit -> limit.kpi() == kpi);
            entry.value().items().forEach(item -> limits.add(limit(kpi, item)));
        }
        limits.sort(Comparator.comparing(Slo.Limit::kpi));
        return base.withLimits(List.copyOf(limits));
    }

    /** What {@link #override} needs to turn {@code base} into {@code slo}. */
    public static Map<String, Object> differences(Slo base, Slo slo) {
        Map<String, Object> differences = new LinkedHashMap<>();
        for (Kpi kpi : LIMITED) {
            if (!base.on(kpi).equals(slo.on(kpi))) {
                List<Map<String, String>> limits =
                        slo.on(kpi).stream().map(SloFile::written).toList();
                differences.put(kpi.id(), limits.size() == 1 ? limits.get(0) : limits);
            }
        }
        return differences;
    }

    /** Reads "p95", "95", "95%" and "0.95". */
    public static double percentile(String text) {
        String digits =
                text.strip().toLowerCase(Locale.ROOT).replaceFirst("^p", "").replace("%", "");
        boolean numeric = digits.matches("\\d{1,2}(\\.\\d{1,6})?");
        String share = digits.startsWith("0.") ? digits : digits + "%";
        double percentile = numeric ? Quantities.ratio(share) : 0;
        if (percentile <= 0) {
            throw new ConfigException("\"" + Text.line(text, 40) + "\" is not a percentile, such as p95 or p99.9");
        }
        return percentile;
    }

    /** A level that is not set is infinite. */
    public static Slo.Limit limit(Kpi kpi, double percentile, double warning, double critical) {
        if (Double.isFinite(warning) && critical < warning) {
            throw new ConfigException("the critical level of " + kpi.id() + " is below its warning level");
        }
        return new Slo.Limit(kpi, percentile, warning, critical);
    }

    private static Slo.Limit limit(Kpi kpi, Yaml yaml) {
        if (LATENCIES.contains(kpi)) {
            yaml.keys("percentile", "warning", "critical");
        } else {
            yaml.keys("warning", "critical");
        }
        double percentile = yaml.get("percentile", SloFile::percentile).orElse(0.95);
        double warning =
                yaml.get("warning", text -> Quantities.of(kpi.unit(), text)).orElse(Double.POSITIVE_INFINITY);
        return yaml.get("critical", text -> limit(kpi, percentile, warning, Quantities.of(kpi.unit(), text)))
                .orElse(new Slo.Limit(kpi, percentile, warning, Double.POSITIVE_INFINITY));
    }

    private static Map<String, String> written(Slo.Limit limit) {
        Map<String, String> keys = new LinkedHashMap<>();
        if (LATENCIES.contains(limit.kpi())) {
            keys.put("percentile", limit.percentileLabel());
        }
        if (Double.isFinite(limit.warning())) {
            keys.put("warning", Quantities.format(limit.kpi().unit(), limit.warning()));
        }
        if (Double.isFinite(limit.critical())) {
            keys.put("critical", Quantities.format(limit.kpi().unit(), limit.critical()));
        }
        return keys;
    }
}

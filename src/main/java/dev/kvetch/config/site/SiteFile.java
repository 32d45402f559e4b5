package dev.kvetch.config.site;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.profile.RoleClue;
import dev.kvetch.config.profile.SloFile;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The YAML form of a site, described in docs/sites.md. It says where each secret is kept, and never holds one. */
public final class SiteFile {
    public static final int VERSION = 1;

    private static final List<String> STATED_LABELS =
            List.of(Placement.POOL, Placement.HOST, Placement.ZONE, Placement.CARD);
    private static final Pattern SECRET_HEADER = Pattern.compile("(?i).*(auth|key|token|secret|cookie|password).*");

    private SiteFile() {}

    public static Site read(Path file, Profiles profiles) {
        Yaml yaml = Yaml.read(file)
                .version(VERSION)
                .keys(
                        "version",
                        "name",
                        "targets",
                        "slo",
                        "limits",
                        "period",
                        "models",
                        "interval",
                        "window",
                        "gpu-price",
                        "card-prices",
                        "percentiles",
                        "webhook",
                        "notify",
                        "heartbeat",
                        "proxy");
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        List<Target> targets = new ArrayList<>();
        for (Yaml item : yaml.items("targets")) {
            Target own = target(item, folder);
            Target target = own.withAccess(
                    own.access().withProxy(own.access().proxy().or(() -> AccessYaml.proxy(yaml, folder))));
            if (targets.stream()
                    .anyMatch(other ->
                            other.name().equals(target.name()) || other.page().equals(target.page()))) {
                throw item.mistake("\"" + target.name() + "\" repeats the name or the address of an earlier target");
            }
            targets.add(target);
        }
        Site defaults = Site.of(List.of(), profiles);
        return new Site(
                Text.line(yaml.text("name", String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "")), 80),
                List.copyOf(targets),
                SloFile.ofSite(yaml, defaults.slo(), profiles::slo),
                yaml.get("interval", Site::parseInterval).orElse(defaults.interval()),
                yaml.get("window", Site::parseWindow).orElse(defaults.window()),
                Prices.read(yaml),
                yaml.get("percentiles", Site::parsePercentiles).orElse(defaults.percentiles()),
                yaml.get("webhook").map(url -> AccessYaml.url(url, folder)),
                PagingYaml.read(yaml, folder));
    }

    public static boolean suggestsSecret(String header) {
        return SECRET_HEADER.matcher(header).matches();
    }

    public static void write(Site site, Path file, Profiles profiles) {
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("version", VERSION);
        AccessYaml.put(yaml, "name", site.name());
        yaml.putAll(SloFile.forSite(site.slo(), profiles::slo));
        yaml.put("interval", Quantities.format(site.interval()));
        yaml.put("window", Quantities.format(site.window()));
        site.prices().write(yaml);
        yaml.put("percentiles", site.percentiles().id());
        site.webhook().ifPresent(url -> yaml.put("webhook", AccessYaml.written(url, folder)));
        PagingYaml.write(site.paging(), yaml, folder);
        yaml.put(
                "targets",
                site.targets().stream().map(target -> written(target, folder)).toList());
        AtomicFile.writePrivately(file, Yaml.write(yaml));
    }

    private static Target target(Yaml yaml, Path folder) {
        if (!yaml.isMap()) {
            return yaml.as(SiteFile::address);
        }
        yaml.keys(
                "name",
                "url",
                "token",
                "user",
                "password",
                "headers",
                "ca",
                "cert",
                "key",
                "proxy",
                "gpus",
                "pod",
                "gpu-count",
                "kv-memory",
                "canary",
                "prometheus",
                "kubernetes",
                "dns",
                "file-sd",
                "selector",
                "namespace",
                "port",
                "detail",
                "role",
                Placement.CARD,
                Placement.MAX_BATCH,
                Placement.POOL,
                Placement.HOST,
                Placement.ZONE);
        Target target = Stream.of(DiscoveryConfig.Kind.values())
                .filter(kind -> yaml.get(kind.id()).isPresent())
                .findFirst()
                .map(kind -> yaml.require(kind.id())
                        .as(where -> withoutPassword(DiscoveryConfig.target(
                                kind,
                                kind == DiscoveryConfig.Kind.FILE_SD
                                        ? AccessYaml.path(where, folder).toString()
                                        : where,
                                option -> yaml.get(option).map(Yaml::text)))))
                .orElseGet(() -> yaml.require("url").as(SiteFile::address));
        Target.Hardware hardware = new Target.Hardware(
                yaml.texts("gpus"),
                yaml.text("pod", ""),
                yaml.get("gpu-count", text -> OptionalInt.of(Quantities.whole(text, 1, 100_000)))
                        .orElse(OptionalInt.empty()),
                yaml.get("kv-memory", text -> OptionalDouble.of(Quantities.bytes(text)))
                        .orElse(OptionalDouble.empty()));
        return new Target(
                        Text.line(yaml.text("name", target.name()), 80),
                        target.address(),
                        AccessYaml.access(yaml, folder),
                        hardware,
                        Optional.empty(),
                        target.discovery(),
                        "",
                        declared(yaml))
                .withCanary(canary(yaml));
    }

    private static Declared declared(Yaml target) {
        Map<String, String> labels = new TreeMap<>();
        STATED_LABELS.forEach(label -> target.get(label)
                .map(value -> Text.line(value.text(), 120))
                .filter(value -> !value.isEmpty())
                .ifPresent(value -> labels.put(label, value)));
        target.get(Placement.MAX_BATCH, Declared::parseMaxBatch)
                .ifPresent(cap -> labels.put(Placement.MAX_BATCH, String.valueOf(cap)));
        return new Declared(target.get("role", RoleClue::parseRole), Collections.unmodifiableMap(labels), Map.of());
    }

    private static Optional<CanaryPlan> canary(Yaml target) {
        Yaml yaml = target.get("canary").orElse(null);
        if (yaml == null || !yaml.isMap()) {
            return Optional.of(CanaryPlan.USUAL).filter(usual -> target.flag("canary"));
        }
        yaml.keys("every", "tokens-per-hour", "model");
        return Optional.of(new CanaryPlan(
                yaml.get("every", CanaryPlan::parseEvery).orElse(CanaryPlan.USUAL.every()),
                yaml.get("tokens-per-hour", CanaryPlan::parseBudget).orElse(CanaryPlan.USUAL.tokensPerHour()),
                yaml.text("model", "")));
    }

    private static Target address(String text) {
        return withoutPassword(Target.parse(text));
    }

    private static Target withoutPassword(Target target) {
        if (target.access().secret().isPresent()) {
            throw new ConfigException(
                    "a site must not hold a password; give \"user\", and \"password\" as {env: NAME}, {file: PATH} or ask");
        }
        return target;
    }

    private static Map<String, Object> written(Target target, Path folder) {
        Map<String, Object> yaml = new LinkedHashMap<>();
        String url = target.typed();
        AccessYaml.put(yaml, "name", Target.parse(url).name().equals(target.name()) ? "" : target.name());
        target.discovery()
                .ifPresentOrElse(
                        finder -> {
                            yaml.put(
                                    finder.kind().id(),
                                    finder.file()
                                            .map(file -> AccessYaml.written(file, folder))
                                            .orElseGet(() -> target.server().url()));
                            yaml.putAll(finder.options());
                        },
                        () -> yaml.put("url", url));
        AccessYaml.write(target.access(), yaml, folder);
        target.canary().ifPresent(plan -> {
            Map<String, Object> canary = new LinkedHashMap<>();
            canary.put("every", Quantities.format(plan.every()));
            canary.put("tokens-per-hour", plan.tokensPerHour());
            AccessYaml.put(canary, "model", plan.model());
            yaml.put("canary", canary);
        });
        target.declared().role().ifPresent(role -> yaml.put("role", role.id()));
        STATED_LABELS.forEach(
                label -> AccessYaml.put(yaml, label, target.declared().labels().getOrDefault(label, "")));
        Optional.ofNullable(target.declared().labels().get(Placement.MAX_BATCH))
                .ifPresent(cap -> yaml.put(Placement.MAX_BATCH, Declared.parseMaxBatch(cap)));
        Target.Hardware hardware = target.hardware();
        AccessYaml.put(yaml, "gpus", new ArrayList<>(hardware.gpus()));
        AccessYaml.put(yaml, "pod", hardware.pod());
        hardware.gpuCount().ifPresent(count -> yaml.put("gpu-count", count));
        hardware.kvBytes()
                .ifPresent(bytes -> yaml.put(
                        "kv-memory",
                        bytes % 0x1p30 == 0 ? (long) (bytes / 0x1p30) + " GiB" : Math.round(bytes) + " B"));
        return yaml;
    }
}

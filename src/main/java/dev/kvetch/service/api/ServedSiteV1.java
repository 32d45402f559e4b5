package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.SiteV1;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A service's site as a console may know it: its settings and the names of its targets, with no address and no secret.
 *
 * @param finders the kind of each discovery target, by its name
 * @param unprobed the other targets that are no servers
 * @param canaries the tokens an hour of each target that has one
 */
public record ServedSiteV1(
        @JsonProperty("settings") SiteV1 settings,
        @JsonProperty("finders") Map<String, String> finders,
        @JsonProperty("unprobed") List<String> unprobed,
        @JsonProperty("canaries") Map<String, Integer> canaries) {
    public static ServedSiteV1 from(Site site) {
        Map<String, String> finders = new TreeMap<>();
        site.targets()
                .forEach(target -> target.discovery()
                        .ifPresent(how -> finders.put(target.name(), how.kind().id())));
        Map<String, Integer> canaries = new TreeMap<>();
        site.targets()
                .forEach(
                        target -> target.canary().ifPresent(plan -> canaries.put(target.name(), plan.tokensPerHour())));
        return new ServedSiteV1(
                SiteV1.from(site, new IdMapper()),
                finders,
                site.targets().stream()
                        .filter(target -> target.address().isEmpty())
                        .map(Target::name)
                        .toList(),
                canaries);
    }

    /** Its targets' addresses are made up from their names, and are never contacted. */
    public Site toModel() {
        Site site = settings.toModel(new IdMapper());
        return new Site(
                site.name(),
                each(site.targets(), this::restored),
                site.slo(),
                site.interval(),
                site.window(),
                site.prices(),
                site.percentiles(),
                Optional.empty(),
                Paging.NONE);
    }

    private Target restored(Target target) {
        Optional<DiscoveryConfig> how = Stream.of(DiscoveryConfig.Kind.values())
                .filter(kind -> kind.id().equals(finders.get(target.name())))
                .findFirst()
                .map(kind -> new DiscoveryConfig(
                        kind,
                        "",
                        "",
                        "",
                        Optional.of(Path.of("targets")).filter(file -> kind == DiscoveryConfig.Kind.FILE_SD),
                        DiscoveryConfig.USUAL_DETAIL));
        return new Target(
                target.name(),
                target.address().filter(address -> !unprobed.contains(target.name())),
                Access.OPEN,
                target.hardware(),
                Optional.ofNullable(canaries.get(target.name()))
                        .map(budget -> new CanaryPlan(CanaryPlan.USUAL.every(), budget, "")),
                how,
                "",
                target.declared());
    }
}

package dev.kvetch.ui.screen.connect;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Targets as people paste them: a line each, or parted by commas or spaces, with # for comments. */
final class TargetList {
    private static final int MOST = 2000;

    private TargetList() {}

    static String text(List<Target> targets) {
        return targets.stream()
                .map(target -> {
                    String url = target.typed();
                    String brief = url.matches("http://[^/]*:\\d+(/.*)?") ? url.substring("http://".length()) : url;
                    return Target.parse(brief).name().equals(target.name()) ? brief : target.name() + "=" + brief;
                })
                .collect(joining("\n"));
    }

    /** A target that is among {@code known} keeps its credentials and its GPUs. */
    static List<Target> parse(String text, List<Target> known) {
        List<Target> targets = new ArrayList<>();
        List<String> lines =
                text.replace("\uFEFF", "").replace('\u00A0', ' ').lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            String whole = lines.get(number - 1)
                    .replaceFirst("(^|\\s)#.*", "")
                    .replaceFirst("^\\s*[-*] ", "")
                    .strip();
            // A selector has commas, quotes and spaces of its own, so its discovery target takes the whole line.
            boolean selects = whole.matches("([^=:,;?]+=\\s*)?[\\w-]+\\+[^\\s?]+\\?.*");
            String line = selects
                    ? whole
                    : whole.replaceAll("\\s*=\\s*", "=").replaceAll("[\"']", "").strip();
            // A name may hold spaces when its target is alone on the line.
            boolean oneNamed = selects || line.matches("[^=:,;]+=[^\\s,;]+");
            try {
                (oneNamed ? Stream.of(line) : Arrays.stream(line.split("[\\s,;]+", -1)))
                        .filter(word -> !word.isEmpty())
                        .map(Target::parse)
                        .map(TargetList::recognised)
                        .forEach(targets::add);
            } catch (ConfigException wrong) {
                throw new ConfigException("Line " + number + ": " + wrong.getMessage(), wrong);
            }
            if (targets.size() > MOST) {
                throw new ConfigException("More than " + MOST + " targets");
            }
        }
        if (targets.isEmpty()) {
            throw new ConfigException("Give at least one address, such as gpu-3:8000");
        }
        return Target.distinct(targets.stream()
                .map(typed -> known.stream()
                        .filter(old -> old.page().equals(typed.page())
                                && typed.access().secret().isEmpty())
                        .findFirst()
                        .map(old -> old.named(typed.name()))
                        .orElse(typed))
                .toList());
    }

    /** An address that was copied from a browser's view of a Prometheus has no page of metrics to tell by. */
    private static Target recognised(Target target) {
        return target.discovery().isEmpty()
                        && target.address()
                                .filter(address ->
                                        address.base().encodedPath().matches(".*/(graph|query|query_range|vmui)/"))
                                .isPresent()
                ? DiscoveryConfig.asPrometheus(target)
                : target;
    }
}

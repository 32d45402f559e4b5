package dev.kvetch.config.site;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the site or discovery says about a target's place in the deployment. It outranks what its metrics suggest.
 *
 * @param labels under the names of {@link Placement}
 * @param settings its image and flags
 */
public record Declared(Optional<Role> role, Map<String, String> labels, Map<String, String> settings) {
    public static final Declared NOTHING = new Declared(Optional.empty(), Map.of(), Map.of());

    public static int parseMaxBatch(String text) {
        return Quantities.whole(text, 1, 16_384);
    }

    /** What is known of its place before it is scraped. */
    public Placement placement() {
        return new Placement(role.orElse(Role.BOTH), Optional.empty(), labels, settings);
    }

    /** With the other's word for whatever this leaves open. */
    public Declared over(Declared other) {
        return new Declared(role.or(other::role), over(labels, other.labels), over(settings, other.settings));
    }

    /** A setting's value in one spelling, whether it comes from a flag or from an engine's label. */
    public static String settingValue(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> "on";
            case "false" -> "off";
            case "none" -> "none";
            default ->
                text.matches("\\d{1,15}\\.\\d{1,15}")
                        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                        : Text.line(text, 200);
        };
    }

    private static Map<String, String> over(Map<String, String> own, Map<String, String> other) {
        Map<String, String> both = new TreeMap<>(other);
        both.putAll(own);
        return Collections.unmodifiableMap(both);
    }
}

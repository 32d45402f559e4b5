package dev.kvetch.ingest.discovery;

import dev.kvetch.config.profile.Platform;
import dev.kvetch.config.site.Declared;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a target's place and settings from its labels and arguments. It keeps only what the platform's profile names. */
public final class Declarations {
    /** No flag that is kept takes anything but a number or a short word. */
    private static final Pattern PLAIN_VALUE = Pattern.compile("\\w[\\w.-]{0,39}");

    private Declarations() {}

    public static Declared ofLabels(Map<String, String> given, Platform platform) {
        Map<String, String> folded = new HashMap<>();
        given.forEach((name, value) -> folded.put(Platform.fold(name), Text.line(value, 200)));
        Map<String, String> labels = new TreeMap<>();
        platform.labels()
                .forEach((meaning, names) -> names.stream()
                        .map(name -> folded.getOrDefault(name, ""))
                        .filter(value -> meaning.equals(Platform.ROLE)
                                ? platform.roles().containsKey(Platform.fold(value))
                                : !value.isEmpty())
                        .findFirst()
                        .ifPresent(value -> labels.put(meaning, value)));
        labels.remove(Placement.HOST, "localhost");
        labels.remove(Placement.HOST, "127.0.0.1");
        Optional<Role> role = Optional.ofNullable(labels.remove(Platform.ROLE))
                .map(value -> platform.roles().get(Platform.fold(value)));
        String image = labels.remove(Placement.IMAGE);
        return new Declared(
                role, Collections.unmodifiableMap(labels), image == null ? Map.of() : Map.of(Placement.IMAGE, image));
    }

    /** @param arguments a container's command and arguments. One may be a whole line for a shell. */
    static Declared ofArguments(List<String> arguments, Platform platform) {
        List<String> words = arguments.stream()
                .flatMap(argument -> Stream.of(argument.split("[\\s=\"'\\\\;]+", -1)))
                .filter(word -> !word.isEmpty())
                .toList();
        Map<String, String> settings = new TreeMap<>();
        for (int i = 0; i < words.size(); i++) {
            String flag = words.get(i).replace('_', '-');
            if (platform.switches().contains(flag)) {
                settings.put(flag, "on");
            } else if (platform.flags().contains(flag)
                    && i + 1 < words.size()
                    && PLAIN_VALUE.matcher(words.get(i + 1)).matches()) {
                settings.put(flag, Declared.settingValue(words.get(i + 1)));
            }
        }
        Map<String, String> labels = platform.batchCapFlags().stream()
                .map(flag -> settings.getOrDefault(flag, ""))
                .filter(cap -> cap.matches("[1-9]\\d{0,3}"))
                .findFirst()
                .map(cap -> Map.of(Placement.MAX_BATCH, cap))
                .orElse(Map.of());
        return new Declared(Optional.empty(), labels, Collections.unmodifiableMap(settings));
    }
}

package dev.kvetch.ingest.exposition;

import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the models of a server that loads them on demand stand. It travels as series in the server's scrape, so that
 * recordings need no second kind of input.
 *
 * @param engine the id of the server's profile
 */
public record HostedModels(String engine, Map<String, State> states) {
    private static final Pattern SAMPLE = Pattern.compile("^[ \\t]*([A-Za-z_:][\\w:]*+)(?:[ \\t]*(\\{))?");

    public enum State {
        /** Its metrics are in the scrape. */
        READ,
        /** It is not loaded, or it sleeps. */
        RESTING,
        /** Its process ended with an error. */
        FAILED,
        /** It is loaded and awake, and has no metrics. */
        UNMETERED,
        /** It is loaded and awake, and its page could not be read. */
        SILENT;

        String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Empty for the scrape of any other server. */
    public static Optional<HostedModels> in(List<Series> scrape) {
        List<Series> marks = scrape.stream()
                .filter(one -> one.name().equals(Profiles.HOSTED_SERIES))
                .toList();
        Map<String, State> states = new LinkedHashMap<>();
        for (Series mark : marks) {
            Stream.of(State.values())
                    .filter(state -> state.id().equals(mark.label("state")))
                    .forEach(state -> states.put(mark.label("name"), state));
        }
        return marks.stream()
                .findFirst()
                .map(first -> new HostedModels(first.label("engine"), Collections.unmodifiableMap(states)));
    }

    /** Its first line stands for the server, which may have no model at all. */
    public String page() {
        StringBuilder page = new StringBuilder(Profiles.HOSTED_SERIES + "{" + label("engine", engine) + "} 1\n");
        states.forEach((name, state) -> page.append(
                Profiles.HOSTED_SERIES + "{" + label("name", name) + "," + label("state", state.id()) + "} 1\n"));
        return page.toString();
    }

    /** The page with the model's name as a label of each sample. */
    public static String labelled(String page, Profile profile, String model) {
        String key = profile.spelledLabels(LabelRole.MODEL).get(0);
        String label = label(key, model);
        Pattern own = Pattern.compile("[{,]\\s*" + Pattern.quote(key) + "\\s*=");
        return page.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> own.matcher(line).find() ? line : withLabel(line, label))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    public List<String> names(State... wanted) {
        return states.entrySet().stream()
                .filter(model -> List.of(wanted).contains(model.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String withLabel(String sample, String label) {
        return SAMPLE.matcher(sample)
                .replaceFirst(name -> "$1{" + Matcher.quoteReplacement(label) + (name.group(2) == null ? "}" : ","));
    }

    private static String label(String key, String value) {
        return key + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}

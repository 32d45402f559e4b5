package dev.kvetch.present.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.present.view.AlertView;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A message for an incoming webhook of Slack or Mattermost. */
public record ChatJson(@JsonProperty("text") String text) {
    /** A word that either would take for emphasis or for a link. */
    private static final Pattern MARKUP =
            Pattern.compile("(?<!\\S)(?=\\S*(?:[_*~\\[\\]]|://|www\\.))\\S+?(?=[.,:;]?(?!\\S))");

    public static ChatJson of(AlertView view) {
        String sign = switch (view.health()) {
            case CRITICAL -> ":red_circle: ";
            case WARNING -> ":warning: ";
            case FINE -> ":white_check_mark: ";
            default -> "";
        };
        return new ChatJson(sign
                + Stream.of(Stream.of(view.title()), view.body().stream(), Stream.of(view.footer()))
                        .flatMap(Function.identity())
                        .map(line ->
                                disarmed(MARKUP.matcher(line.replace('`', '\'')).replaceAll("`$0`")))
                        .collect(joining("\n")));
    }

    /** Both take angle brackets for mentions and links. Mattermost calls people at a bare @ too, unless a space of no width follows it. */
    static String disarmed(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@\u200B");
    }
}

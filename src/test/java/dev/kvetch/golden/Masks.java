package dev.kvetch.golden;

import java.util.regex.Pattern;

/** Puts {@code #} in place of what differs from run to run. A null, a word or a missing field still shows. */
final class Masks {
    private static final String NUMBER = "-?\\d+(?:\\.\\d+)?(?:E-?\\d+)?";

    private Masks() {}

    /** The numbers of these JSON fields, alone or in an array. */
    static String fields(String text, String... names) {
        return Pattern.compile("(\"(?:" + String.join("|", names) + ")\":)(" + NUMBER + "|\\[[-\\d.,E]+])")
                .matcher(text)
                .replaceAll(field -> field.group(1) + field.group(2).replaceAll(NUMBER, "#"));
    }

    /** Dates, times of day, and durations with their units. */
    static String times(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\d", "#-#-#")
                .replaceAll("\\d\\d:\\d\\d:\\d\\d", "#:#:#")
                .replaceAll("\\b" + NUMBER + " (?:µs|\\\\u00B5s|ms|s)\\b", "# s");
    }

    /** Those of incidents and of messages, which hold a time. */
    static String ids(String text) {
        return text.replaceAll("(?<=Id: )[\\w-]+", "#").replaceAll("(?<=\"message_id\":\")[\\w-]+\\.\\w+", "#");
    }
}

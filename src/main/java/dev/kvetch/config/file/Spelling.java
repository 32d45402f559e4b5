package dev.kvetch.config.file;

import dev.kvetch.model.text.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Matches what was typed to what is valid. */
public final class Spelling {
    private Spelling() {}

    /** Letter case and the choice of dash, underscore or space do not matter. */
    public static String fold(String word) {
        return word.strip()
                .toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "")
                .replace(" ", "");
    }

    public static <T> T choose(String typed, String what, Collection<T> choices, Function<T, String> name) {
        String wanted = fold(typed);
        return choices.stream()
                .filter(choice -> fold(name.apply(choice)).equals(wanted))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        unknown(typed, what, choices.stream().map(name).toList())));
    }

    public static String unknown(String typed, String what, Collection<String> valid) {
        String shown = Text.line(typed, 60);
        String nearest = valid.stream()
                .min(Comparator.comparingInt(word -> distance(fold(shown), fold(word))))
                .map(word -> "; did you mean \"" + word + "\"?")
                .orElse(".");
        String all = valid.size() > 1 && valid.size() <= 25 ? " Valid: " + String.join(", ", valid) + "." : "";
        return "unknown " + what + " \"" + shown + "\"" + nearest + all;
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}

package dev.kvetch.golden;

import static org.assertj.core.api.Assertions.fail;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.util.diff.Delta;
import org.assertj.core.util.diff.DiffUtils;

/** Compares a text with its approved file, or rewrites the file under {@code -Dkvetch.approve=true}. */
final class Approved {
    private static final int MOST_LINES = 16;
    private static final int WIDTH = 200;
    private static final int CONTEXT = 60;

    private Approved() {}

    static void verify(String name, String actual) throws IOException {
        Path approved = Fixtures.resource("goldens/" + name + ".txt");
        if (Boolean.getBoolean("kvetch.approve")) {
            write(approved, actual);
            return;
        }
        String expected = Files.exists(approved) ? Files.readString(approved) : "";
        if (!actual.equals(expected)) {
            Path received = Path.of("target", "goldens", name + ".txt");
            write(received, actual);
            fail(approved + " differs from " + received + ". If that is meant, run with -Dkvetch.approve=true.\n"
                    + diff(expected, actual));
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private static String diff(String expected, String actual) {
        List<String> lines = new ArrayList<>();
        for (Delta<String> delta : DiffUtils.diff(List.of(expected.split("\n", -1)), List.of(actual.split("\n", -1)))
                .getDeltas()) {
            List<String> before = delta.getOriginal().getLines();
            List<String> after = delta.getRevised().getLines();
            lines.add("line " + (delta.getOriginal().getPosition() + 1) + ":");
            for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
                boolean both = i < before.size() && i < after.size();
                int column = both
                        ? Arrays.mismatch(
                                before.get(i).toCharArray(), after.get(i).toCharArray())
                        : 0;
                if (i < before.size()) {
                    lines.add("- " + around(before.get(i), column));
                }
                if (i < after.size()) {
                    lines.add("+ " + around(after.get(i), column));
                }
            }
        }
        if (lines.size() > MOST_LINES) {
            return String.join("\n", lines.subList(0, MOST_LINES)) + "\nand " + (lines.size() - MOST_LINES)
                    + " more lines";
        }
        return String.join("\n", lines);
    }

    /** A long line is cut to the part that differs. */
    private static String around(String line, int column) {
        int from = column < WIDTH - CONTEXT ? 0 : column - CONTEXT;
        int to = Math.min(line.length(), from + WIDTH);
        String start = from > 0 ? "…" : "";
        return start + line.substring(from, to) + (to < line.length() ? "…" : "");
    }
}

package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
public final class Table {
    private Table() {}

    /** The first {@code textColumns} are aligned left, and the others right. */
    public static String of(List<List<String>> rows, int textColumns) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        rows.forEach(row -> IntStream.range(0, row.size())
                .forEach(column -> widths[column] =
                        Math.max(widths[column], row.get(column).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> {
                            String padding =
                                    " ".repeat(widths[column] - row.get(column).length());
                            return column < textColumns ? row.get(column) + padding : padding + row.get(column);
                        })
                        .collect(joining("  "))
                        .stripTrailing())
                .collect(joining("\n"));
    }
}

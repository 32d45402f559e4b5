package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** For a ticket. It has no charts. */
final class Markdown implements Document {
    private final List<String> blocks = new ArrayList<>();
    private final Aliases aliases;

    Markdown(Aliases aliases) {
        this.aliases = aliases;
    }

    @Override
    public Document heading(int level, String text, Health tone) {
        return add("#".repeat(level) + " " + escape(text));
    }

    @Override
    public Document paragraph(String text) {
        return add(escape(text));
    }

    @Override
    public Document aside(String text) {
        return paragraph(text);
    }

    @Override
    public Document list(List<String> items) {
        return add(items.stream().map(item -> "- " + escape(item)).collect(joining("\n")));
    }

    @Override
    public Document tiles(List<List<String>> tiles) {
        return table(
                List.of(
                        tiles.stream().map(tile -> tile.get(0)).toList(),
                        tiles.stream().map(tile -> tile.get(1)).toList()),
                0);
    }

    @Override
    public Document table(List<List<String>> rows, int textColumns) {
        List<String> lines = new ArrayList<>(rows.stream()
                .map(row -> row.stream().map(this::escape).collect(joining(" | ", "| ", " |")))
                .toList());
        lines.add(
                1,
                IntStream.range(0, rows.get(0).size())
                        .mapToObj(column -> column < textColumns ? "---" : "--:")
                        .collect(joining("|", "|", "|")));
        return add(String.join("\n", lines));
    }

    @Override
    public Document charts(List<Chart> charts) {
        return this;
    }

    @Override
    public String finish() {
        return String.join("\n\n", blocks) + "\n";
    }

    private Document add(String block) {
        if (!block.isEmpty()) {
            blocks.add(block);
        }
        return this;
    }

    /** Entities, because not every tracker honours a backslash before HTML, and an @ would mention a user. */
    private String escape(String text) {
        return Text.line(aliases.apply(text), 4000)
                .replace("&", "&amp;")
                .replaceAll("[\\\\`*_\\[\\]|~#]", "\\\\$0")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "&#64;")
                .replaceFirst("^[-+=]", "\\\\$0");
    }
}

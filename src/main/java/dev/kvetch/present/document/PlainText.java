package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.Document;
import java.util.ArrayList;
import java.util.List;

/** A report for the terminal. It leaves the charts out. */
public final class PlainText implements Document {
    private final List<String> blocks = new ArrayList<>();

    @Override
    public Document heading(int level, String text, Health tone) {
        return paragraph(text + (level < 3 ? "." : ":"));
    }

    @Override
    public Document paragraph(String text) {
        blocks.add(Text.printable(text));
        return this;
    }

    @Override
    public Document aside(String text) {
        return paragraph(text);
    }

    @Override
    public Document list(List<String> items) {
        blocks.add(items.stream().map(item -> "- " + Text.printable(item)).collect(joining("\n")));
        return this;
    }

    @Override
    public Document tiles(List<List<String>> tiles) {
        return table(tiles, 1);
    }

    @Override
    public Document table(List<List<String>> rows, int textColumns) {
        blocks.add(Table.of(
                        rows.stream()
                                .map(row -> row.stream().map(Text::printable).toList())
                                .toList(),
                        textColumns)
                .indent(2)
                .stripTrailing());
        return this;
    }

    @Override
    public Document charts(List<Chart> charts) {
        return this;
    }

    @Override
    public String finish() {
        return String.join("\n\n", blocks);
    }
}

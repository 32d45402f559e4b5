package dev.kvetch.present.view;

import dev.kvetch.model.kpi.Health;
import java.util.List;

/** A report as it is put together. Whatever text it is given stays text. */
public interface Document {
    /** @param level 1 for the title */
    Document heading(int level, String text, Health tone);

    Document paragraph(String text);

    Document aside(String text);

    Document list(List<String> items);

    /** Each is a name and its figure. */
    Document tiles(List<List<String>> tiles);

    /** The first row holds the titles. The first {@code textColumns} are aligned left. */
    Document table(List<List<String>> rows, int textColumns);

    Document charts(List<Chart> charts);

    String finish();

    default Document section(String title) {
        return heading(2, title, Health.FINE);
    }
}

package dev.kvetch.ui.widget;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.MenuItem;

/** The menu items by which a span of time is exported. */
public final class ExportMenu {
    private ExportMenu() {}

    /**
     * @param what such as "range" or "incident"
     * @param export is given the file's ending
     */
    public static List<MenuItem> items(String what, BooleanProperty hideNames, Consumer<String> export) {
        CheckMenuItem hide = new CheckMenuItem("Replace host names");
        hide.selectedProperty().bindBidirectional(hideNames);
        BiFunction<String, String, MenuItem> item =
                (form, ending) -> Ui.item("This " + what + " as " + form + "…", () -> export.accept(ending));
        return List.of(
                item.apply("an HTML report", "html"),
                item.apply("Markdown", "md"),
                item.apply("CSV", "csv"),
                item.apply("a recording", "jsonl.gz"),
                hide);
    }
}

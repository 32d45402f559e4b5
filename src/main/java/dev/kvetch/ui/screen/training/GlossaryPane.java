package dev.kvetch.ui.screen.training;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.training.lesson.Term;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Ui;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Every cause and KPI in the words that the console itself explains them with, and the terms that those words use. */
final class GlossaryPane implements Screen {
    private record Entry(String section, String term, String id, String text) {
        boolean matches(String sought) {
            return (term + " " + id + " " + text).toLowerCase(Locale.ROOT).contains(sought);
        }
    }

    private final List<Entry> entries = Stream.of(
                    Term.ALL.stream().map(term -> new Entry("How serving works", term.name(), "", term.meaning())),
                    Arrays.stream(Cause.values())
                            .map(cause -> new Entry(
                                    "Causes",
                                    cause.label(),
                                    cause.id(),
                                    cause.meaning() + "\nHow to tell: " + cause.sign() + "\nRemedy: "
                                            + cause.remedy())),
                    Arrays.stream(Kpi.values())
                            .map(kpi -> new Entry(
                                    kpi.group().label(),
                                    kpi.label()
                                            + (kpi.shortLabel().equals(kpi.label())
                                                    ? ""
                                                    : " (" + kpi.shortLabel() + ")"),
                                    kpi.id(),
                                    kpi.meaning())))
            .flatMap(Function.identity())
            .toList();
    private final VBox list = Ui.named("glossary", new VBox(9));
    private final VBox root;

    GlossaryPane() {
        TextField search = Ui.named("glossary-search", Ui.styled(new TextField(), SearchBar.FIELD));
        search.setPromptText("Search, such as TTFT or evicted");
        search.setAccessibleText("Search the glossary");
        search.setMaxWidth(360);
        search.textProperty().subscribe(this::list);
        list.setMaxWidth(1040);
        list.setPadding(new Insets(0, 14, 0, 0));
        root = Ui.styled(new VBox(10, search, Ui.growing(Ui.scrolling(new VBox(list)))), "card", "roomy");
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {}

    private void list(String typed) {
        list.getChildren().clear();
        String section = "";
        for (Entry entry : entries.stream()
                .filter(one -> one.matches(typed.strip().toLowerCase(Locale.ROOT)))
                .toList()) {
            if (!entry.section().equals(section)) {
                section = entry.section();
                Label heading = Ui.heading(section);
                heading.setPadding(new Insets(10, 0, 0, 0));
                list.getChildren().add(heading);
            }
            VBox term = new VBox(Ui.paragraph(entry.term(), "strong"));
            if (!entry.id().isEmpty()) {
                term.getChildren().add(Ui.label(entry.id(), "muted", "small"));
            }
            term.setMinWidth(220);
            term.setPrefWidth(220);
            list.getChildren().add(new HBox(12, term, Ui.paragraph(entry.text())));
        }
        if (list.getChildren().isEmpty()) {
            list.getChildren().add(Ui.label("Nothing matches. Try a shorter word.", "muted"));
        }
    }
}

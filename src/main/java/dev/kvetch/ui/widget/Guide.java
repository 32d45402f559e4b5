package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Stands in for a screen that has nothing to show yet: a sentence on why, the next steps, and cards and tables that explain. */
public final class Guide extends StackPane {
    /** @param id that of its button */
    public record Action(String id, String label, Runnable run) {}

    /** @param code to be copied, such as an address; may be empty */
    public record Topic(String title, String text, String code, Optional<Action> action) {
        public static Topic of(String title, String text) {
            return new Topic(title, text, "", Optional.empty());
        }

        public static Topic of(Kpi kpi) {
            return of(kpi.label(), kpi.meaning());
        }
    }

    /** It is left out while it is empty, and is built again only when it has changed. */
    public sealed interface Part {
        String heading();
    }

    /** @param columns at most */
    public record Topics(String heading, int columns, List<Topic> topics) implements Part {}

    /** @param rows the first holds the titles */
    public record Table(String heading, int textColumns, List<List<String>> rows) implements Part {}

    private final HBox buttons = Ui.keepWidth(Ui.row(Ui.GAP));
    private final Banner banner;
    private final VBox page = Ui.styled(new VBox(), "guide-page");
    private Map<Part, Node> built = Map.of();

    public Guide(String id) {
        setId(id);
        banner = new Banner(id + "-headline", buttons);
        Ui.present(banner, false);
        ScrollPane scroll = Ui.scrolling(page);
        getChildren().add(scroll);
        setMinSize(0, 0);
        setPrefSize(0, 0);
        Ui.enlarging(this);
    }

    /** Puts a banner above the parts. The first action is the likeliest. */
    public void say(String headline, String detail, List<Action> actions) {
        Ui.present(banner, true);
        banner.show(headline, detail, Health.UNKNOWN);
        if (!actions.stream()
                .map(Action::id)
                .toList()
                .equals(buttons.getChildren().stream().map(Node::getId).toList())) {
            buttons.getChildren().setAll(actions.stream().map(Guide::button).toList());
            buttons.getChildren().stream().limit(1).forEach(first -> Ui.styled(first, "accent"));
        }
        for (int i = 0; i < actions.size(); i++) {
            Runnable newest = actions.get(i).run();
            ((Button) buttons.getChildren().get(i)).setOnAction(event -> newest.run());
        }
    }

    public void show(List<? extends Part> parts) {
        Map<Part, Node> now = new LinkedHashMap<>();
        parts.stream()
                .filter(Guide::holdsAny)
                .forEach(part ->
                        now.put(part, Optional.ofNullable(built.get(part)).orElseGet(() -> build(part))));
        built = now;
        List<Node> nodes =
                Stream.concat(Stream.of(banner), now.values().stream()).toList();
        // What stays is not taken out and put back, which would cost a button its focus.
        page.getChildren().retainAll(nodes);
        for (int i = 0; i < nodes.size(); i++) {
            if (page.getChildren().indexOf(nodes.get(i)) != i) {
                page.getChildren().remove(nodes.get(i));
                page.getChildren().add(i, nodes.get(i));
            }
        }
    }

    /** For a page that scrolls by itself. */
    public static Node build(Part part) {
        VBox box = new VBox(6);
        if (!part.heading().isEmpty()) {
            box.getChildren().add(Ui.heading(part.heading()));
        }
        if (part instanceof Topics cards) {
            int columns = Math.min(cards.columns(), cards.topics().size());
            box.getChildren()
                    .add(Ui.columns(
                            columns,
                            cards.topics().stream()
                                    .map(topic -> card(topic, columns == 1))
                                    .toList()));
        } else if (part instanceof Table table) {
            Grid grid = Ui.styled(new Grid(table.textColumns()), "card");
            grid.show(table.rows());
            box.getChildren().add(grid);
        }
        return box;
    }

    private static boolean holdsAny(Part part) {
        return part instanceof Topics cards
                ? !cards.topics().isEmpty()
                : ((Table) part).rows().size() > 1;
    }

    private static Region card(Topic topic, boolean wide) {
        VBox words = new VBox(4, Ui.paragraph(topic.title(), "topic-title"), Ui.paragraph(topic.text(), "muted"));
        if (!topic.code().isEmpty()) {
            Label code = Ui.growing(Ui.label(topic.code(), "code", "inset"));
            code.setMaxWidth(Double.MAX_VALUE);
            code.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            words.getChildren().addAll(Ui.spacer(), Ui.row(6, code, Ui.copyButton(topic::code)));
        }
        Optional<Button> button = topic.action().map(Guide::button);
        if (wide && button.isPresent()) {
            button.get().setStyle("-fx-pref-width: 14em;");
            return Ui.styled(Ui.row(16, Ui.growing(words), button.get()), "card", "topic");
        }
        button.ifPresent(below -> words.getChildren().addAll(Ui.spacer(), below));
        return Ui.styled(words, "card", "topic");
    }

    private static Button button(Action action) {
        return Ui.named(action.id(), Ui.button(action.label(), action.run()));
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.screen.incidents.IncidentsViewModel.Filter;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The log of incidents, beside the page of the one that is chosen. */
public final class IncidentsScreen implements Screen {
    private final IncidentsViewModel model;
    private final ListView<Integer> list = Ui.named("incidents", Ui.styled(new ListView<>(), "incident-list"));
    private final SearchBar search =
            new SearchBar("incident-search", "Search by cause, replica or note", this::showAgain);
    private final Tabs<Filter> filters = new Tabs<>(List.of(Filter.values()), each -> each.title, this::filter);
    private final SilencesPane silences;
    private final IncidentPage page;
    private final WatchPane empty = new WatchPane();
    private final Node noMatch = Ui.emptyState("No incident matches", "Try fewer words, or choose All.");
    private final HBox root;
    private Filter filter = Filter.ALL;
    private Optional<Snapshot> shown = Optional.empty();

    public IncidentsScreen(IncidentsViewModel model, SilencesViewModel silenced, DisplaySettings display) {
        this.model = model;
        page = new IncidentPage(model, display);
        silences = new SilencesPane(silenced);
        list.setAccessibleText("Incidents");
        list.setCellFactory(unused -> new IncidentCell());
        list.getSelectionModel().selectedItemProperty().addListener((unused, before, now) -> {
            model.select(now);
            page.show();
        });
        list.setPlaceholder(Ui.label("No incident. Each is kept for 30 days.", "muted"));
        search.show(true, "");
        search.setSpacing(0);
        VBox log = Ui.growing(Ui.styled(new VBox(6, search, filters, Ui.growing(list)), "card"));
        log.setStyle("-fx-padding: 8 6 6 6;");
        log.setMinHeight(140);
        VBox left = new VBox(Ui.GAP, log, silences);
        StackPane right = Ui.growing(new StackPane(page, empty, noMatch));
        right.setMinWidth(0);
        right.setPrefWidth(0);
        root = new HBox(Ui.GAP, left, right);
        left.prefWidthProperty().bind(Bindings.max(284, root.widthProperty().multiply(0.21)));
        Ui.keepWidth(left);
        filters.choose(filter);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        List<Integer> all = model.update(snapshot);
        Optional<Integer> asked = model.takeRequest();
        if (asked.isPresent()) {
            shown = Optional.empty();
            search.clear();
            filters.choose(Filter.ALL);
        }
        shown = Optional.of(snapshot);
        List<Integer> order = all.stream()
                .filter(id -> model.passes(id, filter) && search.matches(() -> model.words(id)))
                .toList();
        if (!list.getItems().equals(order) || asked.isPresent()) {
            Integer chosen = asked.orElse(list.getSelectionModel().getSelectedItem());
            list.getItems().setAll(order);
            list.getSelectionModel().select(Math.max(0, chosen == null ? 0 : order.indexOf(chosen)));
        }
        list.lookupAll(".list-cell").forEach(cell -> ((IncidentCell) cell).refresh());
        silences.show(snapshot);
        page.setVisible(!order.isEmpty());
        empty.setVisible(all.isEmpty());
        if (all.isEmpty()) {
            empty.show(model.watch(snapshot));
        }
        noMatch.setVisible(order.isEmpty() && !all.isEmpty());
        page.show();
    }

    private void filter(Filter chosen) {
        filter = chosen;
        showAgain();
    }

    private void showAgain() {
        shown.ifPresent(this::show);
    }

    private final class IncidentCell extends ListCell<Integer> {
        private final Region mark = Ui.glyph(Health.FINE, 10);
        private final Label title = Ui.keepWidth(Ui.label("", "strong"));
        private final Label time = Ui.label("", "muted", "small");
        private final Label line = Ui.label("", "muted", "small");
        private final Label place = Ui.label("", "small");
        private final HBox box =
                Ui.row(10, mark, Ui.growing(new VBox(1, Ui.row(8, title, Ui.spacer(), time), place, line)));

        @Override
        protected void updateItem(@Nullable Integer id, boolean none) {
            super.updateItem(id, none);
            setPrefWidth(0);
            box.setFillHeight(false);
            // Replicas differ at the end of their names.
            place.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            refresh();
        }

        void refresh() {
            Optional<IncidentsViewModel.Row> row =
                    Optional.ofNullable(getItem()).filter(id -> !isEmpty()).flatMap(model::row);
            setGraphic(row.isPresent() ? box : null);
            row.ifPresent(shown -> {
                Ui.tone(mark, shown.health());
                title.setText(shown.title());
                place.setText(shown.place());
                time.setText(shown.time());
                line.setText(shown.state());
            });
        }
    }
}

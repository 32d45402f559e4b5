package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Pager;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

public final class GpusScreen implements Screen {
    private static final double CARD_WIDTH = 290;

    /** A card is some sixty nodes, all set anew at every snapshot. */
    private static final int PAGE = 24;

    private final GpusViewModel model;
    private final List<GpuCard> cards = new ArrayList<>();
    private final Pager pager = new Pager(PAGE, this::showFromTop);
    private final SearchBar search = new SearchBar("gpu-search", "Search by host, model, replica or state", () -> {
        pager.rewind();
        showFromTop();
    });
    private final Region noMatch = Ui.emptyState("No GPU matches", "Try fewer words. Esc clears the search.");
    private final ScrollPane grid = Ui.growing(Ui.scrolling(new Region()));
    private final Notes events = new Notes((node, kpi) -> {});
    private final HBox content;
    private final Node empty = Ui.emptyState(
            "No GPU is being watched",
            "Add a GPU exporter's address under Targets, in the menu at the top left: dcgm-exporter (port 9400), nvidia_gpu_exporter (9835) or AMD's exporter (5000). For this machine's own GPUs, add nvidia-smi.");
    private final StackPane root;

    private List<Integer> laidOut = List.of();

    public GpusScreen(GpusViewModel model) {
        this.model = model;
        VBox side = Ui.styled(new VBox(Ui.growing(Ui.scrolling(events))), "card");
        side.setMinWidth(220);
        side.setPrefWidth(220);

        noMatch.setMinHeight(400);
        grid.widthProperty().addListener((unused, before, now) -> lay());
        search.getChildren().addAll(Ui.spacer(), pager);
        VBox list = Ui.growing(new VBox(Ui.GAP, search, grid));
        list.setPrefWidth(0);
        list.setMinWidth(0);
        content = new HBox(Ui.GAP, list, side);
        root = new StackPane(content, empty);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        content.setVisible(!snapshot.gpus().isEmpty());
        empty.setVisible(snapshot.gpus().isEmpty());
        events.show(model.update(snapshot));
        showCards();
    }

    private void showFromTop() {
        showCards();
        grid.setVvalue(0);
    }

    private void showCards() {
        List<GpuState> states = model.gpus(PAGE);
        boolean many = states.size() > PAGE;
        List<GpuState> matching =
                states.stream().filter(state -> search.matches(state::words)).toList();
        List<GpuState> page = pager.of(matching);
        search.show(
                many,
                search.isEmpty()
                        ? GpuState.tally(states)
                        : matching.size() + " of " + Text.count(states.size(), "GPU"));
        cards.subList(Math.min(page.size(), cards.size()), cards.size()).clear();
        for (int i = 0; i < page.size(); i++) {
            if (i == cards.size()) {
                cards.add(new GpuCard(model::open));
            }
            cards.get(i).show(page.get(i));
        }
        lay();
    }

    private void lay() {
        int columns = Math.max(1, (int) (grid.getWidth() / CARD_WIDTH));
        List<Integer> wanted = List.of(columns, cards.size());
        if (!wanted.equals(laidOut)) {
            laidOut = wanted;
            grid.setContent(cards.isEmpty() ? noMatch : Ui.columns(columns, cards));
        }
    }
}

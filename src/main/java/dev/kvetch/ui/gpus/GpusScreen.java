package dev.kvetch.ui.gpus;

import dev.kvetch.model.Event;
import dev.kvetch.model.Gpu;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Snapshot;
import dev.kvetch.model.Throttle;
import dev.kvetch.model.Xid;
import dev.kvetch.report.IncidentText;
import dev.kvetch.ui.session.Screen;
import dev.kvetch.ui.session.Session;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

public final class GpusScreen implements Screen {
    private static final double CARD_WIDTH = 290;
    private static final int MOST_EVENTS = 40;

    private final Session session;
    private final Map<String, GpuCard> cards = new LinkedHashMap<>();
    private final ScrollPane grid = Ui.growing(Ui.scrolling(new Region()));
    private final Notes events = new Notes((node, kpi) -> {});
    private final HBox content;
    private final Node empty = Ui.emptyState(
            "No GPU is being watched",
            "Add a GPU exporter's address under Targets, in the menu at the top left: dcgm-exporter (port 9400), nvidia_gpu_exporter (9835) or AMD's exporter (5000). For this machine's own GPUs, add nvidia-smi.");
    private final StackPane root;
    private List<Object> laidOut = List.of();

    public GpusScreen(Session session) {
        this.session = session;
        VBox side = Ui.styled(new VBox(Ui.growing(Ui.scrolling(events))), "card");
        side.setMinWidth(220);
        side.setPrefWidth(220);
        grid.setPrefWidth(0);
        grid.widthProperty().addListener((unused, before, now) -> lay());
        content = new HBox(Ui.GAP, grid, side);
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
        Map<String, String> names = new HashMap<>();
        Set<String> keys = new HashSet<>();
        for (Gpu gpu : snapshot.gpus()) {
            String key = gpu.target() + " " + gpu.device().id();
            keys.add(key);
            names.put(gpu.device().id(), gpu.name());
            cards.computeIfAbsent(key, unused -> new GpuCard(session::focusOn)).show(gpu);
        }
        cards.keySet().retainAll(keys);
        lay();
        List<Notes.Line> faults = snapshot.events().stream()
                .filter(event -> names.containsKey(event.source()))
                .sorted(Comparator.comparingLong(Event::time).reversed())
                .limit(MOST_EVENTS)
                .map(event -> Notes.Line.of(
                        IncidentText.clock(event.time()) + "  " + names.get(event.source()) + "\n" + event.text()))
                .toList();
        events.show(List.of(
                new Notes.Section(
                        "Set now",
                        snapshot.gpus().stream()
                                .flatMap(GpusScreen::standingFaults)
                                .limit(MOST_EVENTS)
                                .toList()),
                new Notes.Section(
                        "Throttling and XID events",
                        faults.isEmpty() ? List.of(Notes.Line.muted("No change since watching began.")) : faults)));
    }

    /** An XID stays set after recovery, so one with no event below is of unknown age. */
    private static Stream<Notes.Line> standingFaults(Gpu gpu) {
        long throttle = (long) gpu.readings().get(Kpi.GPU_THROTTLE).figure();
        int xid = (int) gpu.readings().get(Kpi.GPU_XID).figure();
        return Stream.of(
                        Throttle.serious(throttle) ? "Throttled: " + Throttle.describe(throttle) : "",
                        xid > 0 ? Xid.describe(xid) + ". It may be old." : "")
                .filter(fault -> !fault.isEmpty())
                .map(fault -> Notes.Line.of(gpu.name() + "\n" + fault));
    }

    private void lay() {
        int columns = Math.max(1, (int) (grid.getWidth() / CARD_WIDTH));
        List<Object> wanted = List.of(columns, List.copyOf(cards.keySet()));
        if (!wanted.equals(laidOut)) {
            laidOut = wanted;
            grid.setContent(Ui.columns(columns, List.copyOf(cards.values())));
        }
    }
}

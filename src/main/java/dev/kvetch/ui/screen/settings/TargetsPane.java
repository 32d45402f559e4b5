package dev.kvetch.ui.screen.settings;

import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.layout.VBox;

/** The addresses that this window reads, and what each gives. */
final class TargetsPane extends VBox {
    private static final double ROW_HEIGHT = 25;
    private static final int MOST_IN_VIEW = 12;

    private record Row(String name, String address, String gives) {}

    private final TableView<Row> table = Ui.growing(Ui.styled(new TableView<>(), "compact"));
    private final Label title = Ui.label("", "strong");
    private final Button edit;
    private final TableColumn<Row, String> addresses;

    TargetsPane(Runnable editTargets) {
        super(4);
        Ui.named("settings-targets", Ui.styled(this, "card"));
        edit = Ui.button("Edit…", editTargets, "slim");
        table.setAccessibleText("Targets");
        table.setPlaceholder(Ui.label("No target", "muted"));
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);

        column("Name", Row::name);
        addresses = column("Address", Row::address);
        column("Gives", Row::gives);
        getChildren().addAll(Ui.row(8, title, Ui.spacer(), edit), table);
    }

    /** @param addressed false for a service, whose addresses stay with it */
    void show(List<Target> targets, Snapshot snapshot, boolean editable, boolean addressed) {
        addresses.setVisible(addressed);
        Map<String, List<ReplicaStatus>> replicas =
                snapshot.replicas().stream().collect(Collectors.groupingBy(ReplicaStatus::target));
        Map<String, Long> gpus =
                snapshot.gpus().stream().collect(Collectors.groupingBy(GpuStatus::target, Collectors.counting()));
        // An address's query can hold a secret, and its short name has none.
        List<Row> rows = targets.stream()
                .map(target -> new Row(
                        target.name(),
                        target.address().map(Address::shortName).orElse(""),
                        gives(
                                target,
                                replicas.getOrDefault(target.name(), List.of()),
                                gpus.getOrDefault(target.name(), 0L))))
                .toList();
        if (!rows.equals(table.getItems())) {
            table.getItems().setAll(rows);
        }
        table.setPrefHeight(ROW_HEIGHT * (1 + Math.max(1, Math.min(MOST_IN_VIEW, rows.size()))) + 6);
        title.setText(Text.count(targets.size(), "target"));
        Ui.present(edit, editable);
    }

    private static String gives(Target target, List<ReplicaStatus> replicas, long gpus) {
        Optional<Problem> problem =
                replicas.stream().flatMap(replica -> replica.problem().stream()).findFirst();
        if (problem.isPresent()) {
            return problem.get().summary();
        }
        if (target.discovery().isPresent()) {
            return "Other targets";
        }
        return Stream.concat(
                        replicas.stream().flatMap(replica -> Stream.of(replica.engineName(), replica.model())),
                        Stream.of(Text.count(gpus, "GPU")).filter(any -> gpus > 0))
                .filter(word -> !word.isEmpty())
                .distinct()
                .collect(Collectors.joining(" · "));
    }

    private TableColumn<Row, String> column(String name, Function<Row, String> text) {
        TableColumn<Row, String> column = new TableColumn<>(name);
        column.setCellValueFactory(cell -> new SimpleStringProperty(text.apply(cell.getValue())));
        column.setSortable(false);
        column.setReorderable(false);
        table.getColumns().add(column);
        return column;
    }
}

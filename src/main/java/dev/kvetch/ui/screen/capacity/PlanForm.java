package dev.kvetch.ui.screen.capacity;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** The pools with their headroom, and the fields of a what-if. An empty field shows what was seen, and stands for it. */
final class PlanForm extends VBox {
    private static final double POOL_HEIGHT = 30;
    private static final int MOST_POOLS_IN_VIEW = 5;

    private final PlanViewModel model;
    private final ListView<Pool> pools = Ui.named("plan-pools", new ListView<>());
    private final Map<String, TextField> fields = new LinkedHashMap<>();
    private final Button fewer;

    private boolean filling;

    PlanForm(PlanViewModel model) {
        super(10);
        this.model = model;
        pools.setAccessibleText("Pools and their headroom");
        pools.setFixedCellSize(POOL_HEIGHT);
        pools.setCellFactory(unused -> new PoolCell());
        pools.setPlaceholder(Ui.label("None yet", "muted"));
        pools.getSelectionModel().selectedItemProperty().addListener((unused, before, pool) -> {
            if (pool != null && !filling) {
                model.choose(pool);
            }
        });
        ComboBox<PlanViewModel.Basis> basis =
                Ui.named("plan-basis", Ui.choice(List.of(PlanViewModel.Basis.values()), one -> one.label));
        basis.setValue(PlanViewModel.Basis.NOW);
        basis.valueProperty().addListener((unused, before, now) -> model.base(now));
        List<Region> named = new ArrayList<>();
        for (Map.Entry<String, String> name : PlanViewModel.FIELDS) {
            TextField field = Ui.named("plan-" + name.getKey(), new TextField());
            field.textProperty().addListener((unused, before, text) -> model.type(name.getKey(), text));
            fields.put(name.getKey(), field);
            named.add(Ui.field(name.getValue(), field));
        }
        fewer = Ui.named("plan-two-fewer", Ui.button("Two replicas fewer", () -> only("replicas", "-2"), "slim"));

        FlowPane examples = new FlowPane(
                6,
                6,
                Ui.named("plan-twice-the-load", Ui.button("Twice the load", () -> only("rate", "2x"), "slim")),
                Ui.button("Prompts double", () -> only("prompt-tokens", "2x"), "slim"),
                fewer,
                Ui.named("plan-reset", Ui.button("As seen", () -> only("rate", ""), "slim")));
        Label mistake = Ui.named("plan-mistake", Ui.tone(Ui.paragraph("", "toned"), Health.CRITICAL));
        mistake.textProperty().bind(model.mistake);
        getChildren()
                .addAll(
                        Ui.heading("Pools and their headroom"),
                        pools,
                        Ui.field("Traffic", basis),
                        Ui.heading("What if"),
                        examples,
                        Ui.columns(2, named),
                        Ui.paragraph(
                                "An empty field stays as it was seen. 2x doubles a figure, and -1 takes a replica out.",
                                "muted",
                                "small"),
                        mistake);
        model.chosen.subscribe(this::fill);
        model.pools.subscribe(this::fill);
        model.answer.subscribe(answer -> answer.ifPresent(any -> fill()));
        fill();
    }

    /** The batch cap is a fact about the engine, so it stays. */
    private void only(String name, String text) {
        fields.forEach((key, field) -> {
            if (!key.equals("max-batch")) {
                field.setText(key.equals(name) ? text : "");
            }
        });
    }

    private void fill() {
        filling = true;
        pools.getItems().setAll(model.pools.get());
        model.chosen.get().ifPresent(pools.getSelectionModel()::select);
        filling = false;
        double height = POOL_HEIGHT
                        * Math.max(
                                1, Math.min(MOST_POOLS_IN_VIEW, pools.getItems().size()))
                + 2;
        pools.setMinHeight(height);
        pools.setPrefHeight(height);
        Optional<Pool> pool = model.chosen.get();
        Optional<ReplicaModel> learnt = pool.flatMap(Pool::learnt);
        Optional<RequestMix> mix = learnt.map(ReplicaModel::mix).filter(RequestMix::hasLengths);
        Map.of(
                        "rate", pool.map(Pool::rate).filter(Double::isFinite).map(HeadroomWording::rate),
                        "replicas", pool.map(its -> String.valueOf(its.replicas())),
                        "prompt-tokens", mix.map(its -> String.valueOf(Math.round(its.promptTokens()))),
                        "output-tokens",
                                mix.map(its ->
                                        String.valueOf(Math.round(its.output().mean()))),
                        "hit-rate", mix.map(its -> Unit.RATIO.format(its.cachedShare())),
                        "max-batch",
                                learnt.map(ReplicaModel::cap)
                                        .filter(BatchCap::known)
                                        .map(cap -> String.valueOf(cap.requests()
                                                / learnt.orElseThrow().ranks())))
                .forEach((name, seen) -> requireNonNull(fields.get(name)).setPromptText(seen.orElse("unknown")));
        fewer.setDisable(pool.filter(its -> its.replicas() > 2).isEmpty());
    }

    private final class PoolCell extends ListCell<Pool> {
        private final Label name = Ui.label("");
        private final Label headroom = Ui.keepWidth(Ui.label("", "strong"));
        private final HBox row = Ui.row(8, name, Ui.spacer(), headroom);

        PoolCell() {
            name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            setPrefWidth(0);
        }

        @Override
        protected void updateItem(@Nullable Pool pool, boolean empty) {
            super.updateItem(pool, empty);
            setGraphic(pool == null ? null : row);
            if (pool != null) {
                name.setText(pool.name());
                headroom.setText(model.headroom(pool));
                setAccessibleText(pool.name() + ". " + "Headroom: " + model.headroom(pool));
            }
        }
    }
}

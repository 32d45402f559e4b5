package dev.kvetch.ui.shell;

import dev.kvetch.model.Health;
import dev.kvetch.model.Reading;
import dev.kvetch.model.Replica;
import dev.kvetch.model.Scope;
import dev.kvetch.model.Snapshot;
import dev.kvetch.model.Text;
import dev.kvetch.profile.Quantities;
import dev.kvetch.report.IncidentText;
import dev.kvetch.ui.session.Session;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.controlsfx.control.SegmentedButton;

/** The site, the scope, the mode and the time range. */
final class TopBar extends HBox {
    private final Session session;
    private final SiteActions sites;
    private final MenuButton site = Ui.named("site", new MenuButton());
    private final ComboBox<Scope> scope = Ui.named("scope", new ComboBox<>());
    private final Label coverage = Ui.label("", "muted");
    private final Region light = Ui.glyph(Health.FINE, 8);
    private final Label mode = Ui.named("mode", Ui.whole(Ui.label("", "mode", "toned")));
    private final SegmentedButton ranges = Ui.whole(new SegmentedButton());
    private final Button pause;

    TopBar(Session session, SiteActions sites) {
        super(8);
        this.session = session;
        this.sites = sites;
        setAlignment(Pos.CENTER_LEFT);
        site.setMnemonicParsing(false);
        site.setMaxWidth(240);
        site.getItems().setAll(sites.menu());
        site.setOnShowing(event -> site.getItems().setAll(sites.menu()));
        scope.setMinWidth(150);
        scope.setMaxWidth(300);
        scope.setAccessibleText("Scope");
        scope.setConverter(Ui.naming(one -> switch (one.kind()) {
            case FLEET -> "Whole fleet";
            case MODEL -> "Model " + one.name();
            case REPLICA -> one.name();
        }));
        scope.valueProperty()
                .addListener(
                        (unused, before, chosen) -> Optional.ofNullable(chosen).ifPresent(session.scope::set));
        for (Duration range : Session.RANGES) {
            ToggleButton button = new ToggleButton(
                    Quantities.format(range).replace(" min", "m").replace(" h", "h"));
            button.setOnAction(event -> {
                button.setSelected(true);
                session.range.set(range);
            });
            button.setSelected(range.equals(session.range.get()));
            ranges.getButtons().add(Ui.whole(button));
        }
        pause = Ui.named("pause", Ui.button("", () -> session.paused.set(!session.paused.get())));
        pause.setMinWidth(76);
        mode.setGraphic(light);
        HBox.setMargin(coverage, new Insets(0, 0, 0, 6));
        HBox.setMargin(mode, new Insets(0, 6, 0, 0));
        getChildren().addAll(site, scope, coverage, Ui.spacer(), mode, ranges, pause);
    }

    void refresh() {
        site.setText(sites.siteName());
        pause.setText(session.paused.get() ? "Resume" : "Pause");
        Ui.present(scope, session.page.get().hasCharts());
        Ui.present(ranges, session.page.get().hasCharts());
        OptionalLong stale = session.staleFor();
        String source = session.mode().get() == Session.Mode.SIMULATED ? "SIMULATED" : "LIVE";
        String paused = "PAUSED at "
                + session.shown()
                        .map(snapshot -> IncidentText.clock(snapshot.time()))
                        .orElse("the start");
        String state = stale.isPresent() ? "STALE for " + stale.getAsLong() + " s" : session.paused.get() ? paused : "";
        mode.setText(state.isEmpty() ? source : source.equals("LIVE") ? state : source + " · " + state);
        Health health = stale.isPresent() ? Health.CRITICAL : session.paused.get() ? Health.UNKNOWN : Health.FINE;
        Ui.tone(mode, health);
        Ui.tone(light, health);
        session.shown().ifPresent(this::show);
    }

    private void show(Snapshot snapshot) {
        List<String> models = snapshot.replicas().stream()
                .map(Replica::model)
                .filter(model -> !model.isEmpty())
                .distinct()
                .sorted()
                .toList();
        List<Scope> scopes = Stream.of(
                        Stream.of(Scope.FLEET),
                        models.stream()
                                .filter(model -> snapshot.replicas().stream()
                                        .anyMatch(replica -> !replica.model().equals(model)))
                                .map(Scope::model),
                        snapshot.replicas().stream().map(replica -> Scope.replica(replica.name())))
                .flatMap(Function.identity())
                .toList();
        Scope chosen = session.scope.get();
        if (!scope.getItems().equals(scopes)) {
            scope.getItems().setAll(scopes);
        }
        scope.setValue(chosen);
        long replicas = snapshot.replicas().stream()
                .filter(replica ->
                        replica.problem().isEmpty() && !replica.engineName().isEmpty())
                .count();
        long gpus = snapshot.gpus().stream()
                .filter(gpu -> gpu.readings().byKpi().values().stream()
                        .anyMatch(reading -> !(reading instanceof Reading.Missing)))
                .count();
        coverage.setText(replicas + " of " + Text.count(snapshot.replicas().size(), "replica")
                + (snapshot.gpus().isEmpty()
                        ? ""
                        : " · " + (gpus < snapshot.gpus().size() ? gpus + " of " : "")
                                + Text.count(snapshot.gpus().size(), "GPU"))
                + " reporting");
    }
}

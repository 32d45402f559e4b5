package dev.kvetch.ui.screen.settings;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.SloFile;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

public final class SettingsScreen implements Screen {
    private static final List<Kpi> LIMITED =
            List.of(Kpi.TTFT, Kpi.ITL, Kpi.TPOT, Kpi.E2E, Kpi.QUEUE_TIME, Kpi.KV_USAGE, Kpi.WAITING);

    private record LimitRow(Kpi kpi, TextField percentile, TextField warning, TextField critical) {
        Optional<Slo.Limit> read() {
            if (warning.getText().isBlank() && critical.getText().isBlank()) {
                return Optional.empty();
            }
            double rank = kpi.unit() == Unit.SECONDS ? Ui.read(kpi.label(), percentile, SloFile::percentile) : 0.95;
            return Optional.of(SloFile.limit(kpi, rank, level(warning), level(critical)));
        }

        private double level(TextField field) {
            return field.getText().isBlank()
                    ? Double.POSITIVE_INFINITY
                    : Ui.read(kpi.label(), field, text -> Quantities.of(kpi.unit(), text));
        }
    }

    private final SettingsViewModel model;
    private final ComboBox<Slo> profile;
    private final GridPane limits = new GridPane(10, 6);
    private final List<LimitRow> rows = new ArrayList<>();
    private final TextField window = Ui.named("settings-window", new TextField());
    private final TextField interval = new TextField();
    private final TextField price = Ui.named("settings-price", new TextField());
    private final TextField webhook = new TextField();
    private final ComboBox<Quantiles.Method> method = Ui.choice(
            List.of(Quantiles.Method.values()),
            one -> one == Quantiles.Method.FITTED ? "Fitted to the exact sum" : "Linear, as in Prometheus");
    private final Label outcome = Ui.named("settings-outcome", Ui.paragraph("", "muted", "toned"));
    private final VBox page = new VBox(12);
    private final Node form;
    private final Node actions;
    private final ReceiversPane receivers;
    private final TargetsPane targets;

    /** What only the owner of the site can change. */
    private final List<Node> ofSite;

    private final List<Node> buttons;
    private final ScrollPane root;
    private @Nullable Site filledFrom;

    public SettingsScreen(SettingsViewModel model, DisplaySettings display, List<Theme> themes, Runnable editTargets) {
        this.model = model;
        targets = new TargetsPane(editTargets);
        profile = Ui.choice(model.slos(), Slo::name);
        profile.setOnAction(event -> fillLimits(profile.getValue()));
        ComboBox<Theme> theme = Ui.named("settings-theme", Ui.choice(themes, one -> Text.capitalised(one.id())));
        theme.valueProperty().bindBidirectional(display.theme);
        price.setPromptText("Not set");
        VBox slo = Ui.styled(
                new VBox(
                        12,
                        Ui.label("Service level", "strong"),
                        Ui.field("Based on", profile),
                        limits,
                        Ui.paragraph("A figure past a limit raises an incident once it lasts.", "muted", "small")),
                "card",
                "roomy");
        VBox figures = Ui.styled(
                new VBox(
                        12,
                        Ui.label("Figures", "strong"),
                        Ui.columns(
                                2,
                                List.of(
                                        Ui.field("Window for rates and percentiles", window),
                                        Ui.field("Scrape every", interval),
                                        Ui.field("Price of a GPU-hour, in $", price),
                                        Ui.field("Percentiles", method)))),
                "card",
                "roomy");
        receivers = new ReceiversPane(model, display::times);
        Region webhookField = Ui.field("Webhook that gets each new incident as JSON", webhook);
        VBox alerts = Ui.styled(new VBox(12, Ui.label("Paging", "strong"), receivers, webhookField), "card", "roomy");
        VBox look = Ui.growing(
                Ui.styled(new VBox(12, Ui.label("Look", "strong"), Ui.field("Theme", theme)), "card", "roomy"));
        Button apply = Ui.named("settings-apply", Ui.button("Apply", this::apply, "accent"));
        Button revert = Ui.button("Revert", () -> fill(model.site()));
        ofSite = List.of(profile, limits, window, interval, price, method);
        ofSite.forEach(control -> Ui.styled(control, "readable"));
        buttons = List.of(apply, revert, webhookField);
        form = Ui.columns(2, List.of(slo, new VBox(Ui.GAP, figures, alerts, look)));
        actions = Ui.row(10, apply, revert, outcome);

        page.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER && apply.isVisible()) {
                apply.fire();
            }
        });
        page.setMinHeight(Region.USE_PREF_SIZE);
        Node meanings = Guide.build(new Guide.Topics(
                "What the limits are on",
                4,
                LIMITED.stream().map(Guide.Topic::of).toList()));

        root = Ui.scrolling(new VBox(12, page, targets, meanings));

        Ui.enlarging(Ui.named("settings", root));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        receivers.refresh();
        targets.show(
                model.targets(),
                snapshot,
                model.mayEditTargets(),
                model.service().isEmpty());
        if (!model.site().equals(filledFrom)) {
            fill(model.site());
        }
    }

    private void fill(Site site) {
        filledFrom = site;
        profile.setValue(model.baseSlo());
        fillLimits(site.slo());
        window.setText(Quantities.format(site.window()));
        interval.setText(Quantities.format(site.interval()));
        price.setText(
                site.gpuPrice().isPresent()
                        ? Quantities.format(Unit.MONEY, site.gpuPrice().getAsDouble())
                        : "");
        method.setValue(site.percentiles());
        webhook.setDisable(!model.takesWebhook());
        webhook.setText(site.webhook().orElse(null) instanceof Secret.Open open ? open.value() : "");
        webhook.setPromptText(
                model.hiddenWebhook().isPresent() ? "Read from the variable or file that the site names" : "None");
        Optional<String> service = model.service();
        ofSite.forEach(control -> control.setDisable(service.isPresent()));
        buttons.forEach(control -> Ui.present(control, service.isEmpty()));
        // That they cannot be changed here is said first, before anyone tries.
        List<Node> order = service.isPresent() ? List.of(actions, form) : List.of(form, actions);
        if (!page.getChildren().equals(order)) {
            page.getChildren().setAll(order);
        }
        Ui.tone(outcome, Health.UNKNOWN)
                .setText(service.map(name -> "These are the settings of the service at " + name
                                + ". Change them in its site file, which it reads again by itself.")
                        .orElse(""));
    }

    private void fillLimits(Slo slo) {
        rows.clear();
        limits.getChildren().clear();
        limits.addRow(
                0,
                new Label(),
                Ui.label("Percentile", "muted", "small"),
                Ui.label("Warning above", "muted", "small"),
                Ui.label("Critical above", "muted", "small"));
        for (Kpi kpi : LIMITED) {
            List<Slo.Limit> own = slo.on(kpi).isEmpty()
                    ? List.of(new Slo.Limit(kpi, 0.95, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY))
                    : slo.on(kpi);
            for (Slo.Limit limit : own) {
                LimitRow row = new LimitRow(
                        kpi,
                        new TextField(limit.percentileLabel()),
                        Ui.named("limit-" + kpi.id(), level(kpi, limit.warning())),
                        level(kpi, limit.critical()));
                row.percentile().setPrefColumnCount(4);
                row.percentile().setAccessibleText(kpi.label() + ", percentile");
                row.warning().setAccessibleText(kpi.label() + ", warning above");
                row.critical().setAccessibleText(kpi.label() + ", critical above");
                row.percentile().setVisible(kpi.unit() == Unit.SECONDS);
                rows.add(row);
                limits.addRow(
                        rows.size(),
                        Ui.keepWidth(Ui.label(kpi.label())),
                        row.percentile(),
                        row.warning(),
                        row.critical());
            }
        }
    }

    private void apply() {
        Site site = model.site();
        try {
            Slo slo = new Slo(
                    profile.getValue().id(),
                    profile.getValue().name(),
                    rows.stream()
                            .flatMap(row -> row.read().stream())
                            .sorted(Comparator.comparing(Slo.Limit::kpi))
                            .toList(),
                    site.slo().period(),
                    site.slo().byModel());
            OptionalDouble gpuPrice = price.getText().isBlank()
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(Ui.read("Price", price, Quantities::money));
            Site changed = site.withSloAndPrice(slo, gpuPrice)
                    .withTiming(
                            Ui.read("Scrape every", interval, Site::parseInterval),
                            Ui.read("Window", window, Site::parseWindow))
                    .withPercentiles(method.getValue())
                    .withWebhook(
                            webhook.getText().isBlank()
                                    ? model.hiddenWebhook()
                                    : Optional.of(Ui.read("Webhook", webhook, Site::parseWebhook)));
            String told = model.apply(changed);
            fill(changed);
            Ui.tone(outcome, Health.FINE).setText(told);
        } catch (ConfigException wrong) {
            Ui.tone(outcome, Health.CRITICAL).setText(Text.capitalised(wrong.getMessage()) + ".");
        }
    }

    private static TextField level(Kpi kpi, double value) {
        TextField field = new TextField(Double.isFinite(value) ? Quantities.format(kpi.unit(), value) : "");
        field.setPrefColumnCount(6);
        field.setPromptText("No limit");
        GridPane.setHgrow(field, Priority.ALWAYS);
        return field;
    }
}

package dev.kvetch.ui.screen.connect;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Tunnel;
import dev.kvetch.ui.screen.connect.ConnectViewModel.Field;
import dev.kvetch.ui.widget.Ui;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javafx.geometry.Orientation;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Separator;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** A form for targets, beside the result of its test. Its size is fixed, so that no button moves when a result comes. */
public final class ConnectSheet extends VBox {
    private static final double FORM_WIDTH = 420;
    private static final String KUBECTL = "kubectl proxy";

    /** @param targets gives what the form names, or throws a {@link ConfigException} that says what is wrong */
    private ConnectSheet(
            String title,
            VBox form,
            TestResults results,
            Supplier<List<Target>> targets,
            Consumer<List<Target>> onConnect,
            Runnable onCancel) {
        super(12);
        Consumer<Consumer<List<Target>>> submit = action -> {
            try {
                action.accept(targets.get());
            } catch (ConfigException wrong) {
                results.complain(String.valueOf(wrong.getMessage()));
            }
        };
        Button connect = Ui.named("connect-go", Ui.button("Connect", () -> submit.accept(onConnect), "accent"));
        connect.setDefaultButton(true);
        form.setMinWidth(FORM_WIDTH);
        form.setPrefWidth(FORM_WIDTH);
        ScrollPane report = Ui.growing(Ui.scrolling(results));
        report.setPrefSize(0, 0);
        getChildren()
                .addAll(
                        Ui.label(title, "title"),
                        Ui.growing(new HBox(
                                14,
                                form,
                                new Separator(Orientation.VERTICAL),
                                Ui.growing(new VBox(6, Ui.heading("Result of the test"), report)))),
                        Ui.row(
                                8,
                                Ui.named("connect-test", Ui.button("Test", () -> submit.accept(results::test))),
                                Ui.spacer(),
                                Ui.button("Cancel", onCancel),
                                connect));
        setMaxSize(1000, 540);
    }

    /** For a list of engines and GPU exporters. It begins with the targets that are being watched. */
    public static ConnectSheet ofTargets(ConnectViewModel model, Consumer<List<Target>> onConnect, Runnable onCancel) {
        TextArea addresses = Ui.named("connect-targets", Ui.growing(Ui.textArea()));
        addresses.setText(TargetList.text(model.known()));
        addresses.setPromptText("gpu-3:8000   gpu-3:9400   chat=https://llm.example.com/v1");
        addresses.setPrefRowCount(4);
        addresses.setWrapText(true);
        PasswordField key = Ui.named("connect-key", new PasswordField());
        key.setPromptText("Only if they need one");
        TextField proxy = Ui.named("connect-proxy", new TextField(model.knownProxy()));
        proxy.setPromptText("socks5://127.0.0.1:1080");
        VBox form = new VBox(
                10,
                Ui.paragraph(
                        "Give each engine, GPU exporter or Prometheus a line. Kvetch works out which is which.",
                        "muted"),
                Ui.growing(Ui.field("Addresses", addresses)),
                Ui.paragraph("To have them found, write dns+NAME:8000 or file-sd+targets.json.", "muted", "small"),
                Ui.field("API key, for each that has none. Kept in memory only.", key),
                Ui.field("Proxy or ssh -D tunnel, for all of them", proxy));
        Supplier<Optional<Secret>> tunnel = () ->
                proxy.getText().isBlank() ? Optional.empty() : Optional.of(Ui.read("Proxy", proxy, Tunnel::setting));
        return new ConnectSheet(
                model.known().isEmpty() ? "Connect" : "Targets",
                form,
                new TestResults(
                        model,
                        "Test scrapes each target once, and shows what it is, which KPIs it gives and how to switch on the others."),
                () -> model.targets(
                        addresses.getText(),
                        key.getText(),
                        tunnel,
                        !proxy.getText().strip().equals(model.knownProxy())),
                onConnect,
                onCancel);
    }

    /** What it names is added to the targets that are being watched. */
    public static ConnectSheet ofPrometheus(
            ConnectViewModel model, Consumer<List<Target>> onConnect, Runnable onCancel) {
        Map<Field, TextField> fields = new EnumMap<>(Field.class);
        VBox form = new VBox(
                10,
                Ui.paragraph(
                        "Kvetch reads the engines and GPU exporters that it scrapes, beginning with the last hour. It contacts none of them.",
                        "muted"),
                field(fields, Field.ADDRESS, "Address", "prometheus:9090, or the URL up to /api/v1"),
                field(fields, Field.SELECTOR, "Selector, to read only some", "job=\"vllm\", namespace=\"llm\""),
                Ui.columns(
                        2,
                        List.of(
                                field(fields, Field.USER, "User", "Only for basic auth"),
                                field(fields, Field.SECRET, "Password or token", "Kept in memory only"))),
                field(fields, Field.TENANT, "Tenant, sent as X-Scope-OrgID", "Only if it has tenants"),
                field(fields, Field.PROXY, "Proxy or ssh -D tunnel", "socks5://127.0.0.1:1080"));
        return discovery(DiscoveryConfig.Kind.PROMETHEUS, form, fields, model, onConnect, onCancel);
    }

    /** What it names is added to the targets that are being watched. */
    public static ConnectSheet ofKubernetes(
            ConnectViewModel model, Consumer<List<Target>> onConnect, Runnable onCancel) {
        Map<Field, TextField> fields = new EnumMap<>(Field.class);
        VBox form = new VBox(
                10,
                Ui.paragraph(
                        "Kvetch lists a namespace's pods, and scrapes each through the API server with your own login. First run this in a terminal:",
                        "muted"),
                Ui.row(8, Ui.label(KUBECTL, "code"), Ui.spacer(), Ui.copyButton(() -> KUBECTL)),
                field(fields, Field.NAMESPACE, "Namespace", "default"),
                field(fields, Field.SELECTOR, "Label selector, to watch only some pods", "app=vllm"),
                field(fields, Field.PORT, "The pods' port, by number or name", "As each pod says"),
                field(fields, Field.ADDRESS, "Address of kubectl proxy", ""));
        requireNonNull(fields.get(Field.ADDRESS)).setText("127.0.0.1:8001");
        return discovery(DiscoveryConfig.Kind.KUBERNETES, form, fields, model, onConnect, onCancel);
    }

    private static ConnectSheet discovery(
            DiscoveryConfig.Kind kind,
            VBox form,
            Map<Field, TextField> fields,
            ConnectViewModel model,
            Consumer<List<Target>> onConnect,
            Runnable onCancel) {
        return new ConnectSheet(
                (model.known().isEmpty() ? "Connect to " : "Add targets from ") + kind.label(),
                form,
                new TestResults(model, "Test asks once, and lists the targets that Kvetch would watch."),
                () -> List.of(ConnectViewModel.discovery(
                        kind,
                        fields.entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        field -> field.getValue().getText())))),
                targets -> onConnect.accept(model.with(targets.get(0))),
                onCancel);
    }

    /** Keeps two lines free, so that the buttons below stay where they are when it speaks. */
    static Region roomFor(Label complaint) {
        Region room = new Region();
        room.setMinHeight(36);
        StackPane both = new StackPane(room, complaint);
        both.setAlignment(Pos.CENTER_LEFT);
        return both;
    }

    private static VBox field(Map<Field, TextField> fields, Field field, String label, String example) {
        TextField input = Ui.named(
                "connect-" + Ui.id(field.name()), field == Field.SECRET ? new PasswordField() : new TextField());
        input.setPromptText(example);
        fields.put(field, input);
        return Ui.field(label, input);
    }
}

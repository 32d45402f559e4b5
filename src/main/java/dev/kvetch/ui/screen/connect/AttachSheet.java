package dev.kvetch.ui.screen.connect;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import dev.kvetch.service.server.Listening;
import dev.kvetch.ui.widget.Ui;
import java.util.function.Consumer;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** Asks for a service's address and token, and for the name that signs what is done there. */
public final class AttachSheet extends VBox {
    public interface Attacher {
        void attach(Target service, String user, Consumer<String> onFailure);
    }

    private final TextField address = Ui.named("attach-address", new TextField(Listening.USUAL_ADDRESS));
    private final PasswordField token = Ui.named("attach-token", new PasswordField());
    private final TextField user = Ui.named("attach-user", new TextField());
    private final Label complaint = Ui.named("attach-complaint", Ui.tone(Ui.paragraph("", "toned"), Health.CRITICAL));
    private final Button attach;

    public AttachSheet(String usualName, Attacher attacher, Runnable onCancel) {
        super(12);
        user.setText(usualName);
        token.setPromptText("Only if the service has one");
        attach = Ui.named("attach", Ui.button("Attach", () -> attach(attacher), "accent"));
        attach.setDefaultButton(true);
        getChildren()
                .addAll(
                        Ui.label("Attach to a service", "title"),
                        Ui.paragraph(
                                "The service watches and pages, and this window shows what it sees. To reach one on another machine, first run: ssh -L 9470:127.0.0.1:9470 HOST",
                                "muted"),
                        Ui.field("Address of kvetch serve", address),
                        Ui.field("Token, which is kept in memory only", token),
                        Ui.field("Your name, for acknowledgements and notes", user),
                        ConnectSheet.roomFor(complaint),
                        Ui.row(8, Ui.spacer(), Ui.button("Cancel", onCancel), attach));
        setMaxSize(520, USE_PREF_SIZE);
    }

    private void attach(Attacher attacher) {
        try {
            Target service = Target.parse(address.getText());
            String name = Text.line(user.getText(), 60);
            if (name.isEmpty()) {
                throw new ConfigException("give your name, so that your colleagues see who has taken an incident");
            }
            attach.setDisable(true);
            attacher.attach(
                    token.getText().isBlank()
                            ? service
                            : service.withAccess(service.access()
                                    .withLogin(
                                            "", new Secret.Asked(token.getText().strip()))),
                    name,
                    this::complain);
        } catch (ConfigException wrong) {
            complain(String.valueOf(wrong.getMessage()));
        }
    }

    private void complain(String why) {
        attach.setDisable(false);
        complaint.setText(Text.sentence(why));
    }
}

package dev.kvetch.ui.screen.settings;

import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The site's settings as the form needs them. */
public record SettingsViewModel(Connection connection, Background background) {
    Site site() {
        return connection.site().get();
    }

    List<Slo> slos() {
        return connection.profiles().slos();
    }

    /** The built-in SLO that the site's own limits began from. */
    Slo baseSlo() {
        return connection.profiles().slo(site().slo().id());
    }

    /** The name of the service whose settings these are. They are changed in its site file. */
    Optional<String> service() {
        return connection.service().map(service -> service.client().name());
    }

    boolean mayEditTargets() {
        return connection.is(Connection.Mode.LIVE);
    }

    List<Target> targets() {
        return connection.targets();
    }

    boolean mayTest() {
        return connection.mayAct();
    }

    void askReceivers(Consumer<List<ReceiverStatus>> onAnswer) {
        // A lost service is told of above the screen.
        connection
                .receivers()
                .ifPresentOrElse(
                        receivers -> background.whenDone(receivers.status(), onAnswer, why -> {}),
                        () -> onAnswer.accept(List.of()));
    }

    void test(String receiver, Consumer<ReceiverStatus.Tested> onDone) {
        connection
                .receivers()
                .ifPresent(receivers -> background.whenDone(
                        receivers.test(Optional.of(receiver), connection.user.get()),
                        tested -> tested.forEach(onDone),
                        why -> onDone.accept(new ReceiverStatus.Tested(receiver, Optional.of(why)))));
    }

    /** Training raises no alert. */
    boolean takesWebhook() {
        return !connection.training();
    }

    /** A webhook that the site reads from a variable or a file. The form never shows its URL. */
    Optional<Secret> hiddenWebhook() {
        return site().webhook().filter(url -> !(url instanceof Secret.Open));
    }

    /** @return what to tell the user */
    String apply(Site changed) {
        connection.configure(changed);
        return connection.is(Connection.Mode.LIVE) && !changed.name().isEmpty()
                ? "Applied. Save the site to keep it."
                : "Applied.";
    }
}

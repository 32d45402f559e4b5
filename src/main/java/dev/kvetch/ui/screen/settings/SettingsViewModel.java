package dev.kvetch.ui.screen.settings;

import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.ui.state.Connection;
import java.util.List;
import java.util.Optional;

/** The site's settings as the form needs them. */
public record SettingsViewModel(Connection connection) {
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

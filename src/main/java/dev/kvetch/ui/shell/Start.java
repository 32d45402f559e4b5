package dev.kvetch.ui.shell;

import dev.kvetch.config.site.Site;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.service.client.RemoteFeed;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What the console opens on. */
public sealed interface Start {
    /** The last site, or else the welcome screen. */
    record Resume(UnaryOperator<Site> overrides) implements Start {}

    /** @param file the site's file, when the site is just what that says */
    record Watch(Site site, Optional<Path> file) implements Start {}

    record Attach(RemoteFeed service) implements Start {}

    record Play(ReplaySource recording, UnaryOperator<Site> overrides) implements Start {}

    record Simulate(String scenario, long seed) implements Start {}

    /** @param drill a code or a file; empty for the first page */
    record Train(String drill) implements Start {}

    record Tour() implements Start {}
}

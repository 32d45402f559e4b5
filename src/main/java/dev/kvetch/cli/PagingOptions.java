package dev.kvetch.cli;

import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Site;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where alerts go, besides what the site says. */
final class PagingOptions {
    @Option(
            names = "--notify",
            paramLabel = "KIND=URL",
            description =
                    "Page this receiver: webhook, alertmanager, slack, teams or pagerduty. For a secret URL, write env:NAME or file:PATH.")
    List<String> receivers = new ArrayList<>();

    @Option(names = "--webhook", paramLabel = "URL", description = "POST each new incident there as JSON.")
    @Nullable
    String webhook;

    boolean namesReceivers() {
        return !receivers.isEmpty() || webhook != null;
    }

    Site applyTo(Site site) {
        Paging paging = site.paging();
        for (String typed : receivers) {
            paging = paging.with(Flags.parse("--notify", typed, Receiver::parse).orElseThrow());
        }
        return site.withPaging(paging)
                .withWebhook(
                        Flags.parse("--webhook", webhook, Site::parseWebhook).or(site::webhook));
    }
}

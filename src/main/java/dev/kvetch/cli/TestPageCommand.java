package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Http;
import dev.kvetch.runtime.run.ThreadWorker;
import dev.kvetch.service.client.RemoteReceivers;
import dev.kvetch.service.client.ServiceClient;
import dev.kvetch.service.paging.Notifier;
import dev.kvetch.service.paging.Receivers;
import dev.kvetch.service.paging.Transport;
import dev.kvetch.storage.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test-page",
        description = "Send a test page to a service's receivers, or to those of a site file or of --notify.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class TestPageCommand extends ServiceCall {
    @Parameters(paramLabel = "RECEIVER", arity = "0..1", description = "The name of one receiver (default: all).")
    @Nullable
    String name;

    @Option(names = "--site", paramLabel = "FILE", description = "Send from here, to the receivers of this site.")
    @Nullable
    Path siteFile;

    @Mixin
    PagingOptions paging = new PagingOptions();

    TestPageCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(ServiceClient client) throws IOException {
        if (siteFile == null && !paging.namesReceivers()) {
            return report(new RemoteReceivers(client));
        }
        if (attach.url != null) {
            throw new ConfigException("--attach tests the service's own receivers, so it takes no --site or --notify");
        }
        Profiles profiles = Profiles.load(shell.home());
        Site site = paging.applyTo(siteFile == null ? Site.of(List.of(), profiles) : SiteFile.read(siteFile, profiles));
        site.paging().check();
        try (Http http = new Http()) {
            Notifier notifier = new Notifier(
                    site,
                    StateStore.NONE,
                    Transport.over(http),
                    ThreadWorker::new,
                    System::currentTimeMillis,
                    shell.times());
            try {
                return report(notifier);
            } finally {
                notifier.finish();
            }
        }
    }

    private int report(Receivers receivers) throws IOException {
        try {
            List<ReceiverStatus.Tested> tested =
                    receivers.test(Optional.ofNullable(name), attach.user()).join();
            tested.forEach(one -> shell.say(Text.line(one.describe(), 600)));
            return tested.stream().allMatch(one -> one.failure().isEmpty()) ? 0 : 1;
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw failed.getCause() instanceof ConfigException cause ? cause : failed;
        }
    }
}

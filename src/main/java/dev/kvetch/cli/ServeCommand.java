package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.service.server.Listening;
import dev.kvetch.service.server.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Watch as a service that keeps history, pages, and that consoles attach to.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ServeCommand implements Callable<Integer> {
    private final Shell shell;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where it listens (default " + Listening.USUAL_ADDRESS
                    + "). Any address but loopback needs a token, and TLS or --no-tls.")
    String listen = Listening.USUAL_ADDRESS;

    @Option(
            names = "--read-token-file",
            paramLabel = "FILE",
            description = "The token for reading (default: the variable KVETCH_READ_TOKEN).")
    @Nullable
    Path readToken;

    @Option(
            names = "--act-token-file",
            paramLabel = "FILE",
            description = "The token for acting, and for probes and sweeps (default: the variable KVETCH_ACT_TOKEN).")
    @Nullable
    Path actToken;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Serve HTTPS with the certificate chain in this PEM file.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, if that is in another file.")
    @Nullable
    Path key;

    @Option(
            names = "--no-tls",
            description = "Go without TLS on an address other than loopback, as behind a proxy that has it.")
    boolean plain;

    @Option(names = "--allow-host", paramLabel = "NAME", description = "Also answer to this host name.")
    Set<String> names = new TreeSet<>();

    @Option(names = "--for", paramLabel = "TIME", description = "Stop after this long.")
    @Nullable
    String duration;

    @Mixin
    SiteOptions options = new SiteOptions();

    private final CountDownLatch stopped = new CountDownLatch(1);

    ServeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Profiles profiles = Profiles.load(shell.home());
        long millis = Flags.duration("--for", duration).map(Duration::toMillis).orElse(Long.MAX_VALUE);
        Service.Setup setup = new Service.Setup(
                listening(),
                () -> site(profiles),
                Optional.ofNullable(options.analysis.siteFile),
                site -> options.noHistory ? SiteHistory.scratch(site, false) : SiteHistory.of(shell.home(), site),
                shell.home().serviceState(),
                new Version().getVersion()[0].replaceFirst("^\\S+ ", ""),
                shell.times(),
                this::log,
                shell::warn);
        return Interruption.during(stopped::countDown, () -> {
            try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences);
                    Service service = new Service(feeds, setup)) {
                Runnable restoreHangUp = HangUp.handle(service::reload);
                List<String> receivers =
                        service.receivers().stream().map(ReceiverStatus::name).toList();
                log("Listening on " + service.url() + " and paging "
                        + (receivers.isEmpty() ? "nobody, since it has no receiver" : String.join(", ", receivers))
                        + ".");
                var unused = stopped.await(millis, TimeUnit.MILLISECONDS);
                restoreHangUp.run();
            }
            return 0;
        });
    }

    private void log(String line) {
        shell.say(shell.times().iso(System.currentTimeMillis()) + " " + line);
    }

    private Site site(Profiles profiles) {
        Site site = options.toWatch(profiles);
        site.targets().stream()
                .filter(target -> !target.access().questions().isEmpty())
                .findFirst()
                .ifPresent(target -> {
                    throw new ConfigException(target.name() + ": a service cannot ask for the "
                            + target.access().questions().get(0)
                            + "; name an environment variable or a file for it in the site");
                });
        return site;
    }

    private Listening listening() {
        if (key != null && certificate == null) {
            throw new ConfigException("--tls-key needs --tls-cert");
        }
        if (plain && certificate != null) {
            throw new ConfigException("give --tls-cert or --no-tls, not both");
        }
        return new Listening(
                Flags.parse("--listen", listen, Listening::parseAddress).orElseThrow(),
                token(readToken, "KVETCH_READ_TOKEN"),
                token(actToken, "KVETCH_ACT_TOKEN"),
                Optional.ofNullable(certificate)
                        .map(file -> new Access.ClientCertificate(file, requireNonNullElse(key, file))),
                plain,
                names);
    }

    private static Optional<Secret> token(@Nullable Path file, String variable) {
        return Optional.ofNullable(file)
                .<Secret>map(Secret.FromFile::new)
                .or(() -> Optional.ofNullable(System.getenv(variable))
                        .filter(value -> !value.isBlank())
                        .map(value -> new Secret.FromEnvironment(variable)));
    }
}

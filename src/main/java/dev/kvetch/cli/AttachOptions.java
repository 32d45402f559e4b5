package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Http;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.ServiceClient;
import dev.kvetch.service.server.Listening;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The service that a command talks to. Its token is never a flag's value, which `ps` would show. */
final class AttachOptions {
    @Option(
            names = "--attach",
            paramLabel = "URL",
            description = "The address of a kvetch serve, such as 127.0.0.1:9470. Its token is read from KVETCH_TOKEN.")
    @Nullable
    String url;

    @Option(
            names = "--by",
            paramLabel = "NAME",
            description = "Sign acknowledgements, silences and notes so (default: your login name).")
    @Nullable
    String by;

    String user() {
        return Optional.ofNullable(by)
                .map(name -> Text.line(name, 60))
                .filter(name -> !name.isEmpty())
                .orElseGet(() -> System.getProperty("user.name", "somebody"));
    }

    /** With no address given, it is the one that a service has by default. */
    ServiceClient client(Http http, AccessOptions access) {
        return new ServiceClient(
                http,
                Flags.parse("--attach", requireNonNullElse(url, Listening.USUAL_ADDRESS), access::target)
                        .orElseThrow(),
                user());
    }

    /** Empty without {@code --attach}. */
    Optional<RemoteFeed> feed(Http http, SiteOptions site, CommandSpec spec) throws IOException {
        if (url == null) {
            return Optional.empty();
        }
        Set<String> usable = Set.of(
                "--attach",
                "--by",
                "--api-key-env",
                "--api-key-file",
                "--ca",
                "--header",
                "--proxy",
                "--wall",
                "--utc",
                "--debug",
                "--json",
                "--for",
                "--every",
                "--fail-on");
        Optional<String> stray = spec.commandLine().getParseResult().matchedOptions().stream()
                .map(CommandLine.Model.OptionSpec::longestName)
                .filter(name -> !usable.contains(name))
                .findFirst()
                .or(() -> site.targets.stream().findFirst().map(target -> "a target"));
        if (stray.isPresent()) {
            throw new ConfigException(
                    "--attach shows what the service watches, so " + stray.get() + " belongs to kvetch serve");
        }
        return Optional.of(new RemoteFeed(client(http, site.access)));
    }
}

package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.wording.SilenceWording;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.client.ServiceClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "silence",
        description = "Keep an incident, or planned work, from paging. With nothing named, list the silences.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class SilenceCommand extends ServiceCall {
    private static final Duration USUAL = Duration.ofHours(1);

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "An incident. Its cause on its replicas is silenced, in later incidents too.")
    @Nullable
    String id;

    @Option(names = "--replica", paramLabel = "NAME", description = "Silence all incidents of this replica or target.")
    Set<String> replicas = new TreeSet<>();

    @Option(names = "--model", paramLabel = "NAME", description = "Silence all incidents of this model.")
    Set<String> models = new TreeSet<>();

    @Option(names = "--all", description = "Silence the whole site.")
    boolean all;

    @Option(names = "--for", paramLabel = "TIME", description = "How long it lasts (default 1h).")
    @Nullable
    String length;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "When it begins, such as 22:00, 2027-01-31 22:00 or 2h (default: now).")
    @Nullable
    String from;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for your colleagues.")
    String reason = "";

    @Option(
            names = "--end",
            description = "End the silence with this ID, or those that were set on the incident with this ID.")
    boolean end;

    @Option(names = "--json", description = "Print the silences as JSON.")
    boolean json;

    SilenceCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(ServiceClient client) throws IOException {
        boolean named = !replicas.isEmpty() || !models.isEmpty() || all;
        if (end) {
            end(client, named);
        } else if (id != null || named) {
            print(List.of(add(client)), "Silenced ");
        } else if (length != null || from != null || !reason.isEmpty()) {
            throw new ConfigException("say what to silence: an incident's id, --replica, --model or --all");
        } else {
            print(client.get("silences", ActionsV1.Silences.class).silences(), "");
        }
        return 0;
    }

    private ActionsV1.ListedSilence add(ServiceClient client) throws IOException {
        Duration lasting = Flags.parse(
                        "--for", length, text -> Quantities.duration(text, Duration.ofSeconds(1), Silence.LONGEST))
                .orElse(USUAL);
        Optional<Long> start = Flags.parse(
                "--from",
                from,
                text -> Quantities.comingMoment(
                        text, System.currentTimeMillis(), shell.times().zone()));
        return client.post(
                "silences",
                new ActionsV1.NewSilence(
                        client.user(),
                        reason,
                        lasting.toMillis() / 1000.0,
                        start.stream().mapToLong(Long::longValue).findFirst(),
                        Optional.ofNullable(id).map(ServiceClient::segment),
                        replicas,
                        models,
                        all),
                ActionsV1.ListedSilence.class);
    }

    private void end(ServiceClient client, boolean named) throws IOException {
        if (id == null || named) {
            throw new ConfigException("--end takes the id of a silence or of an incident, and nothing else");
        }
        String wanted = ServiceClient.segment(id).toLowerCase(Locale.ROOT);
        List<ActionsV1.ListedSilence> ending = client.get("silences", ActionsV1.Silences.class).silences().stream()
                .filter(silence ->
                        silence.id().equals(wanted) || silence.incident().equals(Optional.of(wanted)))
                .toList();
        if (ending.isEmpty()) {
            throw new CommandFailure("there is no silence with the id " + wanted
                    + ", or on an incident with it; kvetch silence lists them");
        }
        for (ActionsV1.ListedSilence silence : ending) {
            client.post(
                    "silences/" + ServiceClient.segment(silence.id()) + "/end",
                    new ActionsV1.Signed(client.user(), ""));
        }
        print(ending, "Ended ");
    }

    private void print(List<ActionsV1.ListedSilence> silences, String verb) {
        if (json) {
            shell.say(Json.line(new ActionsV1.Silences(silences)));
        } else if (silences.isEmpty()) {
            shell.say("Nothing is silenced.");
        } else {
            silences.forEach(listed -> shell.say(Text.line(
                    verb + listed.id() + ": " + SilenceWording.scope(listed.toModel()) + ", "
                            + SilenceWording.terms(listed.toModel(), System.currentTimeMillis() + 5000, shell.times()),
                    2000)));
        }
    }
}

package dev.kvetch.golden;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.cli.InProcess;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Commands run in a scratch folder, with all that they printed and wrote. */
final class Transcript {
    /** Not UTC, so that a time which ignores {@code --utc} shows. */
    private static final TimeZone ZONE = TimeZone.getTimeZone("GMT+05:30");

    private final Path folder;
    private final StringBuilder text = new StringBuilder();
    private final Map<String, String> addresses = new HashMap<>();
    private UnaryOperator<String> mask = UnaryOperator.identity();

    /** The folder is also Kvetch's home. */
    Transcript(Path folder) {
        this.folder = folder;
    }

    /** Words are split at spaces. One that begins with {@code ~/} is a file of the scratch folder, and with {@code @/} a fixture. */
    InProcess.Output execute(String command) {
        return inFixedZone(() -> InProcess.run(folder, words(command)));
    }

    static <T> T inFixedZone(Supplier<T> work) {
        TimeZone zone = TimeZone.getDefault();
        Locale locale = Locale.getDefault();
        TimeZone.setDefault(ZONE);
        Locale.setDefault(Locale.US);
        try {
            return work.get();
        } finally {
            TimeZone.setDefault(zone);
            Locale.setDefault(locale);
        }
    }

    private List<String> words(String command) {
        return Stream.of(command.split(" ", -1)).map(this::expand).toList();
    }

    /** The mask hides what timing changes in all that is printed from here on. */
    Transcript masking(UnaryOperator<String> mask) {
        this.mask = mask;
        return this;
    }

    /** In commands and in what they print, the name stands for the server's address. */
    Transcript naming(String name, TestServer server) {
        addresses.put(name, server.address());
        return this;
    }

    private String expand(String word) {
        for (Map.Entry<String, String> address : addresses.entrySet()) {
            word = word.replace(address.getKey(), address.getValue());
        }
        if (word.startsWith("~/")) {
            return folder.resolve(word.substring(2)).toString();
        }
        return word.startsWith("@/") ? Fixtures.resource(word.substring(2)).toString() : word;
    }

    Transcript run(String command) {
        return add(command, execute(command));
    }

    /** Adds only the first page that is wanted, and ends the command there. */
    Transcript runUntil(String command, Predicate<String> wanted) {
        return add(command, inFixedZone(() -> InProcess.runUntil(folder, words(command), wanted)));
    }

    /** Adds what a server was sent. */
    Transcript request(TestServer.Seen seen) {
        return section(
                seen.path() + " was sent " + seen.headers().getFirst("Content-Type"),
                Layouts.json(portable(seen.body())) + "\n\n");
    }

    private Transcript add(String command, InProcess.Output output) {
        text.append("$ kvetch ").append(command).append('\n').append(Layouts.json(portable(output.out())));
        if (!output.err().isEmpty()) {
            section("stderr", portable(output.err()));
        }
        text.append("--- exit ").append(output.status()).append("\n\n");
        return this;
    }

    /** Runs the command once for each file, with {@code -o}, and adds what it wrote. */
    Transcript write(String command, String... files) throws IOException {
        for (String file : files) {
            run(command + " -o ~/" + file);
            if (Files.exists(folder.resolve(file))) {
                section(file, layOut(file) + "\n");
            }
        }
        return this;
    }

    private String layOut(String file) throws IOException {
        String content = read(file);
        if (file.endsWith(".html")) {
            return Layouts.html(content);
        }
        return file.endsWith(".md") ? content : Layouts.excerpt(content);
    }

    String read(String file) throws IOException {
        try (InputStream stored = Files.newInputStream(folder.resolve(file));
                InputStream in = file.endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    Transcript section(String title, String content) {
        text.append("--- ").append(title).append('\n').append(content);
        return this;
    }

    private String portable(String printed) {
        for (Map.Entry<String, String> address : addresses.entrySet()) {
            printed = printed.replaceAll(Pattern.quote(address.getValue()) + "(?!\\d)", address.getKey());
        }
        return mask.apply(printed.replace(System.lineSeparator(), "\n")
                .replace(folder + File.separator, "~/")
                .replace(folder.toString(), "~")
                .replace(Fixtures.resource("") + File.separator, "@/"));
    }

    void verify(String name) throws IOException {
        Approved.verify(name, text.toString());
    }

    /** The names in a folder that have this ending, without it. */
    static List<String> names(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(ending))
                    .map(name -> name.substring(0, name.length() - ending.length()))
                    .sorted()
                    .toList();
        }
    }
}

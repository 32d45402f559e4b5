package dev.kvetch.service.server;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.run.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okio.ByteString;

/** Gives a feed its site again when the site's file has changed. A file with a mistake leaves the site from before running. */
final class SiteReloader {
    private static final Duration EVERY = Duration.ofSeconds(1);

    private final Feed feed;
    private final Supplier<Site> reader;
    private final Worker worker;
    private final Consumer<String> log;
    private Site running;
    private Optional<ByteString> lastSeen;
    private Optional<ByteString> lastRead;
    private volatile Optional<String> mistake = Optional.empty();

    /** @param reader throws a {@link ConfigException} that names the line */
    SiteReloader(Feed feed, Optional<Path> file, Supplier<Site> reader, Worker worker, Consumer<String> log) {
        this.feed = feed;
        this.reader = reader;
        this.worker = worker;
        this.log = log;
        running = feed.site();
        lastSeen = file.flatMap(SiteReloader::content);
        lastRead = lastSeen;
        file.ifPresent(path -> worker.every(EVERY, EVERY, () -> look(path)));
    }

    Optional<String> warning() {
        return mistake.map(why -> "The site was not reloaded, and the one from before is still watched: "
                + Text.withoutFullStop(why) + ".");
    }

    /** It fails with the mistake. */
    CompletableFuture<Void> reload() {
        return CompletableFuture.runAsync(
                () -> {
                    read();
                    mistake.ifPresent(why -> {
                        throw new ConfigException(why);
                    });
                },
                worker);
    }

    /** It waits until the file has stayed the same for a moment, since half of a site can be a valid one. */
    private void look(Path file) {
        Optional<ByteString> now = content(file);
        if (now.equals(lastSeen) && (!now.equals(lastRead) || mistake.isPresent())) {
            lastRead = now;
            read();
        }
        lastSeen = now;
    }

    private void read() {
        try {
            Site site = reader.get();
            if (!site.equals(running) || mistake.isPresent()) {
                feed.send(new Command.Configure(site)).join();
                running = site;
                log.accept("Reloaded the site: " + Text.count(site.targets().size(), "target") + ", "
                        + Text.count(site.receivers().size(), "receiver") + ".");
            }
            mistake = Optional.empty();
        } catch (ConfigException wrong) {
            mistake = Optional.of(String.valueOf(wrong.getMessage()));
        }
    }

    private static Optional<ByteString> content(Path file) {
        try {
            return Optional.of(ByteString.of(Home.Resource.of(file).content()));
        } catch (ConfigException unreadable) {
            return Optional.empty();
        }
    }
}

package dev.kvetch.ui.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.VirtualFeed;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.ui.screen.Replays;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** A console's state on a virtual feed, with no window and no other thread. */
public final class HeadlessConsole implements AutoCloseable {

    public final ConsoleState state;

    private final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    private final VirtualFeed feed;
    private final Iterator<Input> inputs;

    /** @param trace the name of a real vLLM's recording */
    public HeadlessConsole(String trace) throws IOException {
        this(recorded(trace));
    }

    /**
     * Model "small" has the replicas s0 to s6, of which s3 queues from the 100th second on. Model "large" has l0, with
     * ten times the traffic. Each has two GPUs. A second is eight scrapes.
     */
    public static HeadlessConsole ofTwoModels() {
        List<Input> scrapes = new ArrayList<>();
        for (int second = 0; second < 200; second++) {
            int slow = 3 * Math.max(0, second - 100);
            for (int i = 0; i < 8; i++) {
                String body = i == 3
                        ? Replays.body(3 * second, slow, slow > 0 ? 12 : 0)
                        : Replays.body((i == 7 ? 30 : 3) * second, 0, 0);
                scrapes.add(new Scrape.Body(
                        Script.START + 1000L * second,
                        i == 7 ? "l0" : "s" + i,
                        0,
                        (body.replace("\"m\"", i == 7 ? "\"large\"" : "\"small\"") + "\n").getBytes(UTF_8)));
            }
        }
        return new HeadlessConsole(
                scrapes, new Target.Hardware(List.of(), "", OptionalInt.of(2), OptionalDouble.empty()));
    }

    private static List<Input> recorded(String trace) throws IOException {
        List<Input> recorded = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), recorded::add);
        return recorded;
    }

    public HeadlessConsole(List<Input> scrapes) {
        this(scrapes, Target.Hardware.UNKNOWN);
    }

    private HeadlessConsole(List<Input> scrapes, Target.Hardware hardware) {
        inputs = scrapes.iterator();
        Site site = Fixtures.SITE.withTargets(scrapes.stream()
                .flatMap(input -> input instanceof Scrape scrape ? Stream.of(scrape.source()) : Stream.empty())
                .distinct()
                .map(name -> Target.parse(name + "=127.0.0.1:1/" + name))
                .map(target -> new Target(target.name(), target.address(), target.access(), hardware))
                .toList());
        feed = new VirtualFeed(site, SiteHistory.scratch(site, false));
        state = ConsoleState.of(
                feeds,
                Fixtures.NO_HOME,
                false,
                new Background(Runnable::run, Runnable::run),
                (name, folder) -> Optional.empty());
        follow(state, feed);
    }

    public static void follow(ConsoleState state, VirtualFeed feed) {
        state.connection().expect(Connection.Mode.LIVE, false, false);
        state.connection().follow(feed.runner, Optional.empty(), Optional.empty());
        feed.sink().caughtUp();
    }

    /** Plays so many scrapes, and gives what the screens would then show. */
    public Snapshot play(int scrapes) {
        for (int i = 0; i < scrapes; i++) {
            feed.give(inputs.next());
            feed.endRound();
        }
        return state.selection().shown().orElseThrow();
    }

    @Override
    public void close() {
        state.connection().close();
        feeds.close();
    }
}

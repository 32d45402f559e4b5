package dev.kvetch.ui.state;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.VirtualFeed;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** A console's state on a virtual feed, with no window and no other thread. */
public final class HeadlessConsole implements AutoCloseable {
    private static final Site SITE = Fixtures.SITE.withTargets(List.of(Target.parse("vllm-0=127.0.0.1:1")));

    public final ConsoleState state;

    private final FeedFactory feeds = new FeedFactory(Fixtures.PROFILES, IncidentWording::sentences);
    private final VirtualFeed feed = new VirtualFeed(SITE, SiteHistory.scratch(SITE, false));
    private final Iterator<Input> inputs;

    /** @param trace the name of a real vLLM's recording */
    public HeadlessConsole(String trace) throws IOException {
        List<Input> recorded = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + trace + ".jsonl.gz"), recorded::add);
        inputs = recorded.iterator();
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

package dev.kvetch.source;

import dev.kvetch.model.Event;
import dev.kvetch.model.Memory;
import dev.kvetch.model.Observation;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.profile.Site;
import java.util.List;

/** One thing that enters the pipeline, live or from a line of a recording. Times are epoch milliseconds. */
public sealed interface Entry
        permits Scrape,
                Entry.Terms,
                Entry.Framed,
                Entry.Recalled,
                Entry.Probed,
                Entry.Marked,
                Entry.ClockJump,
                Entry.Seam,
                Entry.Found {
    long time();

    /** The settings that figures are worked out and judged by. Its targets are names only, and are never contacted. */
    record Terms(long time, Site site, boolean simulated) implements Entry {}

    /** A frame from history, in place of the scrape that it was made from. */
    record Framed(Observation observation) implements Entry {
        @Override
        public long time() {
            return observation.frame().time();
        }
    }

    record Recalled(long time, Memory memory) implements Entry {}

    record Probed(ProbeRun run) implements Entry {
        @Override
        public long time() {
            return run.finding().time();
        }
    }

    record Marked(Event event) implements Entry {
        @Override
        public long time() {
            return event.time();
        }
    }

    /**
     * The target's next scrape comes by another way, and cannot be compared with its last.
     *
     * @param afresh whether its past is to be forgotten too; its next scrape may then be an older one
     */
    record Seam(long time, String source, boolean afresh) implements Entry {}

    /** A finder has answered, with {@code count} targets. */
    record Found(long time, String source, String finder, int count, List<String> joined, List<String> left)
            implements Entry {}

    /** The clock was set, or the machine slept. No rate may span this moment. */
    record ClockJump(long time) implements Entry {}
}

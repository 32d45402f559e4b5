package dev.kvetch.source;

import dev.kvetch.model.Event;
import dev.kvetch.model.Memory;
import dev.kvetch.model.Observation;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.profile.Site;

/** One thing that enters the pipeline, live or from a line of a recording. Times are epoch milliseconds. */
public sealed interface Entry
        permits Scrape, Entry.Terms, Entry.Framed, Entry.Recalled, Entry.Probed, Entry.Marked, Entry.ClockJump {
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

    /** The clock was set, or the machine slept. No rate may span this moment. */
    record ClockJump(long time) implements Entry {}
}

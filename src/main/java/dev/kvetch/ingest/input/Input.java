package dev.kvetch.ingest.input;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.result.ProbeRun;
import java.util.List;

/** One thing that enters the pipeline, live or from a line of a recording. Times are epoch milliseconds. */
public sealed interface Input
        permits Scrape,
                Input.SiteChanged,
                Input.StoredFrame,
                Input.BaselineLoaded,
                Input.Probing,
                Input.Probed,
                Input.Marked,
                Input.Responded,
                Input.ClockJump,
                Input.SourceChanged,
                Input.Discovered {
    long time();

    /** The settings by which figures are computed and judged. Its targets are names only, and are never contacted. */
    record SiteChanged(long time, Site site, boolean simulated) implements Input {}

    /** A frame from history, in place of the scrape that it was made from. */
    record StoredFrame(Observation observation) implements Input {
        @Override
        public long time() {
            return observation.frame().time();
        }
    }

    record BaselineLoaded(long time, SavedBaseline baseline) implements Input {}

    /** Kvetch's own probes keep so many requests in flight on the replica from now on; 0 when they have ended. */
    record Probing(long time, String replica, int atOnce) implements Input {}

    record Probed(ProbeRun run) implements Input {
        @Override
        public long time() {
            return run.finding().time();
        }
    }

    record Marked(Event event) implements Input {
        @Override
        public long time() {
            return event.time();
        }
    }

    /**
     * @param incident its id
     * @param source one of its sources, by which it is found in a replay that gives it another id
     */
    record Responded(String incident, String source, Response response) implements Input {
        @Override
        public long time() {
            return response.at();
        }
    }

    /**
     * The target's next scrape comes from another source, such as Prometheus, and cannot be compared with its last.
     *
     * @param forgetPast whether its past is to be forgotten too; its next scrape may then be an older one
     */
    record SourceChanged(long time, String source, boolean forgetPast) implements Input {}

    /** A discovery target has answered, with {@code count} targets. */
    record Discovered(long time, String source, String method, int count, List<String> joined, List<String> left)
            implements Input {}

    /** The clock was set, or the machine slept. No rate may span this moment. */
    record ClockJump(long time) implements Input {}
}

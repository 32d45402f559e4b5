package dev.kvetch.runtime.run;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.text.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the changes among a live source's inputs to the debug log. One thread at a time. */
final class InputLog {
    private static final Logger LOG = LoggerFactory.getLogger(InputLog.class);

    private final Map<String, String> states = new HashMap<>();

    void polling(List<Target> targets, Duration interval) {
        if (LOG.isDebugEnabled()) {
            LOG.debug(
                    "Scraping every {}: {}",
                    Quantities.format(interval),
                    targets.stream().map(Target::name).toList());
        }
    }

    void note(Input input) {
        if (!LOG.isDebugEnabled()) {
            return;
        }
        if (input instanceof Scrape scrape) {
            String state = scrape instanceof Scrape.Failure failure
                    ? "fails: " + failure.problem().forLog()
                    : "answers";
            String before = states.put(scrape.source(), state);
            if (!state.equals(before)) {
                LOG.debug("{} {}", scrape.source(), state);
            }
        } else if (input instanceof Input.Discovered found) {
            found.left().forEach(states::remove);
            states.remove(found.source());
            LOG.debug(
                    "{} finds {}; joined: {}, left: {}",
                    found.source(),
                    Text.count(found.count(), "target"),
                    found.joined(),
                    found.left());
        } else if (input instanceof Input.ClockJump) {
            LOG.debug("The clock was set, or the machine slept");
        }
    }
}

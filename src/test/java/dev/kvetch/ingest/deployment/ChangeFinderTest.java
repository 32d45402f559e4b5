package dev.kvetch.ingest.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.TargetSet;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.topology.Placement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChangeFinderTest {
    private final Script script = new Script();
    private final Target finder = Target.parse("k8s+127.0.0.1:1?namespace=llm");
    private final TargetSet targets = new TargetSet(Fixtures.SITE.withTargets(List.of(finder)));
    private boolean first = true;
    private String silent = "";

    private Target pod(String name, String... settings) {
        Map<String, String> typed = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            typed.put(settings[i], settings[i + 1]);
        }
        return finder.found(name, Target.parse(name + ":8000").server(), Access.OPEN, name)
                .withDiscovered(new Declared(Optional.empty(), Map.of(Placement.POOL, "chat"), typed));
    }

    /** Discovery finds these pods, and they answer for so many seconds. */
    private void run(int seconds, Target... pods) {
        targets.found(finder, List.of(pods), script.snapshot().time(), first, false)
                .forEach(script.pipeline::accept);
        first = false;
        for (int second = 0; second < seconds; second += 5) {
            Stream.of(pods)
                    .map(Target::name)
                    .filter(name -> !name.equals(silent))
                    .forEach(name -> script.scrape(
                            name,
                            "vllm:num_requests_running{model_name=\"%s\"} 0"
                                    .formatted(name.startsWith("other") ? "other" : "m")));
            script.after(5);
        }
    }

    private List<String> changes() {
        return script.snapshot().events().stream()
                .filter(event -> event.kind() != Event.Kind.JOINED && event.kind() != Event.Kind.LEFT)
                .map(event -> event.kind() + " " + event.text())
                .toList();
    }

    @Test
    void aRolloutIsOneChangeThatNamesWhatDiffersAndIsNoScaling() {
        Target a = pod("a", "image", "v1", "--max-num-seqs", "64");
        Target b = pod("b", "image", "v1", "--max-num-seqs", "64");
        Target c = pod("c", "image", "v2");
        run(10, a, b);
        run(10, a, b, c);
        run(10, b, c);
        run(60, c, pod("d", "image", "v2"));
        assertThat(changes())
                .containsExactly("ROLLOUT New in its pool, with --max-num-seqs not set (was 64), image v2 (was v1)");
    }

    @Test
    void aPoolThatStaysLargerOrSmallerHasBeenScaled() {
        run(10, pod("a"));
        run(40, pod("a"), pod("b"), pod("c"));
        run(40, pod("b"));
        assertThat(changes())
                .containsExactly("SCALING chat went from 1 to 3 replicas", "SCALING chat went from 3 to 1 replica");
    }

    @Test
    void aPodThatReturnsUnderItsNameIsComparedWithItself() {
        run(10, pod("a", "image", "v1"), pod("b", "image", "v2"));
        run(10, pod("b", "image", "v2"));
        run(40, pod("a", "image", "v2"), pod("b", "image", "v2"));
        assertThat(changes()).containsExactly("SETTING image changed from v1 to v2");
    }

    @Test
    void anIncidentListsTheChangesToItsOwnModelAlone() {
        Target ill = pod("a", "image", "v1");
        Target other = pod("other-a", "image", "v1");
        run(40, ill, other);
        for (int second = 0; second < 10; second++) {
            script.pipeline.accept(new Scrape.Failure(
                    script.snapshot().time(), "a", 0, new Problem(Problem.Kind.UNREACHABLE, "no answer", ""), ""));
            script.after(1);
        }
        silent = "a";
        run(40, ill, other, pod("other-b", "image", "v2"));
        run(40, ill, other);
        run(40, ill, other, pod("b", "image", "v1"));

        assertThat(changes()).contains("SCALING chat went from 2 to 1 replica");
        assertThat(script.pipeline.incidents())
                .filteredOn(incident -> incident.sources().contains("a"))
                .flatExtracting(incident -> incident.details().changes())
                .extracting(Event::text)
                .containsExactly("b joined", "chat went from 1 to 2 replicas");
    }
}

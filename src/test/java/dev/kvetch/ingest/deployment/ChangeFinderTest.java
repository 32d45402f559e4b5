package dev.kvetch.ingest.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.TargetSet;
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
            Stream.of(pods).forEach(pod -> script.scrape(pod.name(), "vllm:num_requests_running{model_name=\"m\"} 0"));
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
}

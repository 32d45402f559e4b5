package dev.kvetch.ingest.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TargetSetTest {
    private static final Problem REFUSED = new Problem(Problem.Kind.UNREACHABLE, "connection refused", "");

    private final Target finder = Target.parse("file-sd+targets.json");
    private final TargetSet roster = new TargetSet(Fixtures.SITE.withTargets(List.of(finder)));

    private void finds(boolean first, String... names) {
        roster.found(
                finder,
                Stream.of(names)
                        .map(name -> Target.parse(name + "=" + name + ":1"))
                        .toList(),
                0,
                first,
                false);
    }

    private boolean failureCounts(String name, int second) {
        return roster.admits(new Scrape.Failure(second * 1000L, name, 0, REFUSED, ""));
    }

    @Test
    void oneThatJoinsHasTwoMinutesToStartWhileAnotherServes() {
        finds(true, "old");
        finds(false, "old", "new");
        assertThat(Stream.of(0, 10, 119, 120).map(second -> failureCounts("new", second)))
                .containsExactly(false, false, false, true);
    }

    @Test
    void aRolloutThatLeavesNoneAnsweringGetsNoSuchTime() {
        finds(true, "old");
        finds(false, "a", "b");
        assertThat(Stream.of(0, 5, 6).map(second -> List.of(failureCounts("a", second), failureCounts("b", second))))
                .containsExactly(List.of(false, false), List.of(false, false), List.of(true, true));
    }
}

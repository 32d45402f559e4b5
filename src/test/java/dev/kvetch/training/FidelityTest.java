package dev.kvetch.training;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FidelityTest {
    @Test
    void theSimulatorIsCloseToTheRealVllmRecordings() throws IOException {
        List<Fidelity.Comparison> all =
                Fidelity.compare(Fixtures.shared("tools/vllm-lab/episodes.jsonl"), Fixtures.shared("traces/vllm"));
        assertThat(all)
                .hasSizeGreaterThan(10)
                .allSatisfy(one -> one.ratios()
                        .forEach((kpi, ratio) -> assertThat(ratio)
                                .as("%s of %s", kpi.id(), one.name())
                                .isBetween(0.8, 1.2)));
        // Each recording is one run of random traffic, so chance has put some of its pairs in their order.
        assertThat(all.stream().mapToInt(one -> one.reversed().size()).sum())
                .isLessThan(all.stream().mapToInt(Fidelity.Comparison::pairs).sum() / 5);
    }
}

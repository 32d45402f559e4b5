package dev.kvetch.model.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeploymentTest {
    private static final Replica WORKER = new Replica("worker", "llama", "vllm", List.of(), false, Placement.UNKNOWN);
    private static final Replica OTHER = new Replica("other", "qwen", "vllm", List.of(), false, Placement.UNKNOWN);
    private static final Replica FRONT_END =
            new Replica("front", "llama", "dynamo", List.of("vllm"), false, Placement.UNKNOWN);
    private static final Replica GATEWAY = new Replica("gateway", "", "canary", List.of(), true, Placement.UNKNOWN);

    @Test
    void aRequestCountsOnce() {
        Deployment deployment = new Deployment(List.of(FRONT_END, WORKER, OTHER, GATEWAY));

        assertThat(deployment.counted(Scope.FLEET)).containsExactly(WORKER, OTHER);
        assertThat(deployment.counted(Scope.model("llama"))).containsExactly(WORKER);
        assertThat(deployment.counted(Scope.replica("front"))).containsExactly(FRONT_END);
    }

    @Test
    void aFrontEndOrACanaryCountsWhereThereIsNothingElse() {
        assertThat(new Deployment(List.of(FRONT_END)).counted(Scope.FLEET)).containsExactly(FRONT_END);
        assertThat(new Deployment(List.of(GATEWAY)).counted(Scope.FLEET)).containsExactly(GATEWAY);
    }
}

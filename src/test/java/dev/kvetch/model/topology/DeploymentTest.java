package dev.kvetch.model.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeploymentTest {
    private static final Replica WORKER = new Replica("worker", "llama", "vllm", List.of(), false, Placement.UNKNOWN);
    private static final Replica OTHER = new Replica("other", "qwen", "vllm", List.of(), false, Placement.UNKNOWN);
    private static final Replica FRONT_END =
            new Replica("front", "llama", "dynamo", List.of("vllm"), false, Placement.UNKNOWN);
    private static final Replica GATEWAY = new Replica("gateway", "", "canary", List.of(), true, Placement.UNKNOWN);

    private static Replica as(Role role, String name, List<String> inFrontOf) {
        return new Replica(
                name,
                "llama",
                role == Role.ROUTER ? "llm-d" : "vllm",
                inFrontOf,
                false,
                new Placement(role, Optional.empty(), Map.of(), Map.of()));
    }

    @Test
    void aRouterOrAPrefillNodeCountsWholeOnlyWhereNothingBehindItIsWatched() {
        Replica router = as(Role.ROUTER, "r", List.of());
        Replica prefill = as(Role.PREFILL, "p", List.of());
        Replica parallel = as(Role.PREFILL, "q", List.of("vllm"));
        assertThat(new Deployment(List.of(router, prefill, parallel, as(Role.DECODE, "d", List.of())))
                        .shares(Scope.FLEET))
                .isEqualTo(Map.of(
                        "r", Share.ROUTER, "p", Share.PREFILL, "q", Share.PREFILL_IN_PARALLEL, "d", Share.DECODE));
        assertThat(new Deployment(List.of(router)).shares(Scope.FLEET)).containsEntry("r", Share.WHOLE);
        assertThat(new Deployment(List.of(prefill, OTHER)).shares(Scope.FLEET)).containsEntry("p", Share.WHOLE);
    }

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

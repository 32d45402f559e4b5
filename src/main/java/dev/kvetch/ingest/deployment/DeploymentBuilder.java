package dev.kvetch.ingest.deployment;

import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Deployment;
import java.util.List;

/** Builds a deployment from the descriptions that come with frames, whether they are live or from history. */
public final class DeploymentBuilder {
    private DeploymentBuilder() {}

    public static Deployment of(List<Subject> subjects) {
        return new Deployment(subjects.stream()
                .filter(subject -> subject.device().isEmpty())
                .map(Subject::replica)
                .toList());
    }
}

package dev.kvetch.ingest.prometheus;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.status.SummaryFigures;
import dev.kvetch.model.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Warns of the replicas that look unhealthy but are not read in full.
 *
 * @param past whether {@code score} is the worst of a span, and not the present
 */
record UndiagnosedReplicas(boolean past, ToDoubleFunction<Instance> score) {
    private static final int MOST_NAMED = 3;

    /** It begins with a space, and is empty when there are none. */
    String sentence(List<Instance> summarised, Summaries summaries) {
        List<Instance> unhealthy = summarised.stream()
                .filter(instance -> score.applyAsDouble(instance) >= SummaryFigures.UNHEALTHY_SCORE)
                .sorted(Comparator.comparingDouble(score).reversed())
                .toList();
        if (unhealthy.isEmpty()) {
            return "";
        }
        String end = unhealthy.size() > MOST_NAMED ? ", …)" : ")";
        String names = unhealthy.stream()
                .limit(MOST_NAMED)
                .map(instance -> summaries.pod(instance).isEmpty() ? instance.address() : summaries.pod(instance))
                .map(name -> Text.line(name, 120))
                .collect(joining(", ", "(", end));
        boolean one = unhealthy.size() == 1;
        String present = one ? " looks unhealthy but is" : " look unhealthy but are";
        String earlier = one ? " looked unhealthy but was" : " looked unhealthy but were";
        String state = past ? earlier : present;
        return " " + Text.count(unhealthy.size(), "more replica") + " " + names + state
                + " not diagnosed. Raise --detail to include " + (one ? "it." : "them.");
    }
}

package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Guide;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What is being watched for, while there is no incident to show.
 *
 * @param limits one for each SLO that is in use
 */
record Watch(String headline, String detail, Health health, List<Guide.Topic> limits) {
    /** @param when a sentence on the time that has been watched */
    static Watch of(Snapshot snapshot, String headline, String when) {
        Census census = Census.of(snapshot.replicas());
        long judged = census.replicas().stream()
                .filter(replica -> replica.health() == Health.FINE)
                .count();
        long others = census.replicas().size() - judged;
        String doubt = others == 0
                ? ""
                : " " + Text.count(others, "replica") + " cannot be judged now; the Fleet screen says why.";
        Map<Slo, List<String>> models = Focus.modelsOf(snapshot.replicas()).stream()
                .collect(Collectors.groupingBy(snapshot.slo()::of, LinkedHashMap::new, Collectors.toList()));
        if (models.isEmpty()) {
            models.put(snapshot.slo(), List.of());
        }
        return new Watch(
                headline,
                when + " It has " + census.words() + " in view." + doubt,
                judged > 0 && others == 0 ? Health.FINE : Health.UNKNOWN,
                models.entrySet().stream()
                        .map(slo -> limits(slo.getKey(), slo.getValue()))
                        .toList());
    }

    private static Guide.Topic limits(Slo slo, List<String> models) {
        String whose = models.isEmpty() ? "" : "For " + IncidentWording.names(models) + ".\n";
        return Guide.Topic.of(
                "The limits of the " + slo.name() + " SLO",
                slo.limits().stream()
                        .filter(limit -> Double.isFinite(limit.first()))
                        .map(Watch::words)
                        .collect(Collectors.joining("\n", whose, "")));
    }

    private static String words(Slo.Limit limit) {
        Unit unit = limit.kpi().unit();
        List<String> levels = new ArrayList<>();
        if (limit.warning() < limit.critical()) {
            levels.add(
                    limit.warning() == 0
                            ? "a warning for any that lasts"
                            : "a warning over " + unit.format(limit.warning()));
        }
        if (Double.isFinite(limit.critical())) {
            levels.add("critical over " + unit.format(limit.critical()));
        }
        return limit.kpi().shortLabel() + (unit == Unit.SECONDS ? " " + limit.percentileLabel() : "") + ": "
                + String.join(", ", levels);
    }
}

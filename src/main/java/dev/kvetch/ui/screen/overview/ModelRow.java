package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.kpi.GoodRequests;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Role;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.widget.Gauge;
import java.util.List;
import java.util.stream.Stream;

/**
 * One model on the Overview.
 *
 * @param state its verdict in a few words
 * @param size its replicas and its SLO
 */
record ModelRow(Focus focus, Health health, String state, String size, List<Cell> cells, Gauge.Face headroom) {
    private static final List<Kpi> BEFORE_COST = List.of(Kpi.TTFT, Kpi.TPOT, Kpi.ARRIVAL_RATE, Kpi.ERRORS);

    /** All that a row may draw. */
    static final List<Kpi> KPIS = Stream.concat(
                    BEFORE_COST.stream(), Stream.of(Kpi.COST_PER_GOOD_REQUEST, Kpi.COST_PER_MILLION_TOKENS))
            .toList();

    /** @param kpi the one whose figure it shows at present */
    record Cell(Kpi kpi, Gauge.Face face) {}

    String name() {
        return focus.scope().name();
    }

    static ModelRow of(Snapshot snapshot, Focus focus, Verdict verdict) {
        Slo slo = snapshot.slo().of(focus.scope().name());
        long engines = focus.members().stream()
                .filter(member -> member.placement().role() != Role.ROUTER)
                .count();
        return new ModelRow(
                focus,
                verdict.health(),
                verdict.incident()
                        .map(open -> (Standing.of(open) == Standing.RECOVERING ? "Recovering: " : "")
                                + IncidentWording.title(open))
                        .orElse(verdict.headline()),
                Text.count(engines, "replica") + " · " + slo.name() + " SLO",
                Stream.concat(BEFORE_COST.stream(), Stream.of(GoodRequests.cost(focus.now())))
                        .map(kpi -> new Cell(Gauges.shown(kpi, focus, slo), face(kpi, focus, slo)))
                        .toList(),
                headroom(
                        HeadroomNotes.of(snapshot, focus.scope()).pools(),
                        verdict.health().abnormal()));
    }

    private static Gauge.Face face(Kpi kpi, Focus focus, Slo slo) {
        Gauge.Face usual = Gauges.face(kpi, focus, slo);
        boolean known = usual.health() != Health.UNKNOWN;
        Reading output = focus.now().get(Kpi.OUTPUT_TOKENS);
        return switch (kpi) {
            case ARRIVAL_RATE ->
                new Gauge.Face(
                        "Requests",
                        usual.value(),
                        known && Double.isFinite(output.figure())
                                ? focus.partial(kpi).orElse(output.format(Kpi.OUTPUT_TOKENS.unit(), Stat.MEAN))
                                : usual.caption(),
                        usual.share(),
                        usual.health());
            case COST_PER_MILLION_TOKENS ->
                new Gauge.Face(
                        "Cost", usual.value(), known ? "a million tokens" : "unknown", usual.share(), usual.health());
            case COST_PER_GOOD_REQUEST ->
                new Gauge.Face(
                        "Cost a request",
                        usual.value(),
                        known ? "inside the SLO" : whyNoCost(focus.now().get(kpi)),
                        usual.share(),
                        usual.health());
            default -> usual;
        };
    }

    private static String whyNoCost(Reading cost) {
        return cost.equals(GoodRequests.NONE) ? "none in the SLO" : "unknown";
    }

    /** A model has as much as its tightest pool. */
    private static Gauge.Face headroom(List<Pool> tightestFirst, boolean inTrouble) {
        if (tightestFirst.isEmpty()) {
            return new Gauge.Face("Headroom", "–", "see Capacity", Double.NaN, Health.UNKNOWN);
        }
        Pool pool = tightestFirst.get(0);
        if (inTrouble && pool.headroom().value() >= 0) {
            return new Gauge.Face("Headroom", "–", "in an incident", Double.NaN, Health.UNKNOWN);
        }
        String figure = HeadroomWording.figure(pool.headroom(), pool.capUnknown());
        if (!pool.headroom().known()) {
            return new Gauge.Face("Headroom", figure, "not known", Double.NaN, Health.UNKNOWN);
        }
        String caption = tightestFirst.size() > 1 ? "tightest pool" : "inside the SLO";
        Health health = pool.headroom().value() < 0 ? Health.WARNING : Health.FINE;
        return new Gauge.Face("Headroom", figure, caption, Double.NaN, health);
    }
}

package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Where each KPI sits in the causal graph on the screen. */
final class GraphLayout {
    static final List<String> COLUMNS = List.of("Demand", "Engine", "Memory and GPU", "Phases", "Users feel");
    static final int ROWS = 4;

    /** Every deployment has an API server. It earns a place once it uses this share of its one core. */
    private static final double BUSY_API_SERVER = 0.7;

    /** A place shows its first KPI, or another of them when that one is in the chain, or the only one reported. */
    enum Place {
        ARRIVALS(0, 0, Kpi.ARRIVAL_RATE),
        ANSWERS(0, 1, Kpi.OUTPUT_LENGTH),
        ADAPTERS(0, 2, Kpi.ADAPTERS),
        PROMPTS(0, 3, Kpi.PROMPT_LENGTH, Kpi.PROMPT_TOKENS),
        API_SERVER(1, 0, Kpi.FRONT_END_CPU),
        POOL(1, 0, Kpi.KV_CAPACITY),
        RUNNING(1, 1, Kpi.RUNNING),
        DRAFTS(1, 2, Kpi.SPEC_ACCEPTANCE),
        PREFIX(1, 3, Kpi.PREFIX_HIT_RATE),
        PREEMPTIONS(2, 0, Kpi.PREEMPTIONS),
        CACHE(2, 1, Kpi.KV_USAGE),
        BANDWIDTH(2, 2, Kpi.GPU_BANDWIDTH),
        DEVICE(2, 3, Kpi.GPU_CLOCK, Kpi.GPU_UTIL),
        WAITING(3, 0, Kpi.WAITING, Kpi.KV_WAITING),
        TRANSFER(3, 1, Kpi.KV_TRANSFER_TIME),
        STEPS(3, 2, Kpi.STEPS),
        PREFILL(3, 3, Kpi.PREFILL_TIME),
        FIRST_TOKEN(4, 0, Kpi.TTFT),
        ERRORS(4, 1, Kpi.ERRORS),
        PACE(4, 2, Kpi.ITL, Kpi.TPOT),
        THROUGHPUT(4, 3, Kpi.OUTPUT_TOKENS);

        final int column;
        final int row;
        private final Kpi usual;
        private final Kpi other;

        Place(int column, int row, Kpi usual) {
            this(column, row, usual, usual);
        }

        Place(int column, int row, Kpi usual, Kpi other) {
            this.column = column;
            this.row = row;
            this.usual = usual;
            this.other = other;
        }

        static Optional<Place> of(Kpi kpi) {
            return Arrays.stream(values())
                    .filter(place -> place.usual == kpi || place.other == kpi)
                    .findFirst();
        }

        Kpi kpi(Readings readings) {
            return readings.get(usual) instanceof Reading.Missing && !(readings.get(other) instanceof Reading.Missing)
                    ? other
                    : usual;
        }
    }

    record Edge(Place from, Place to) {}

    static final List<Edge> EDGES = CausalGraph.EDGES.stream()
            .map(edge -> new Edge(
                    Place.of(edge.from()).orElseThrow(), Place.of(edge.to()).orElseThrow()))
            .toList();

    private GraphLayout() {}

    /** The usual places, and those that the deployment uses or the chain needs. The API server and the pool share a cell. */
    static Set<Place> shown(Readings readings, List<Place> chain) {
        Set<Place> shown = EnumSet.allOf(Place.class);
        shown.removeIf(place -> !chain.contains(place)
                && switch (place) {
                    case ADAPTERS, TRANSFER -> !(readings.get(place.usual).figure() > 0);
                    case API_SERVER ->
                        chain.contains(Place.POOL)
                                || !(readings.get(place.usual).figure() >= BUSY_API_SERVER);
                    case POOL -> true;
                    default -> false;
                });
        return shown;
    }

    /** The links that their boxes bear out. One that is back at its level stays in the notes, which say how far it went. */
    static List<Explanation.Link> stillOff(
            List<Explanation.Link> chain, Predicate<Explanation.Link> ownFigure, Readings readings) {
        return chain.stream()
                .filter(link -> link.isOff(
                        ownFigure.test(link)
                                ? link.now().value()
                                : readings.get(link.kpi()).figure(link.stat())))
                .toList();
    }

    /** The graph's own edges between lit places. A place whose usual cause did not move is joined to an earlier link. */
    static List<Edge> lit(List<Place> chain) {
        List<Edge> lit = new ArrayList<>(EDGES.stream()
                .filter(edge -> chain.contains(edge.from()) && chain.contains(edge.to()))
                .toList());
        for (int i = 1; i < chain.size(); i++) {
            Place place = chain.get(i);
            for (int earlier = i - 1; earlier >= 0 && lit.stream().noneMatch(edge -> edge.to() == place); earlier--) {
                if (chain.get(earlier).column < place.column) {
                    lit.add(new Edge(chain.get(earlier), place));
                }
            }
        }
        return lit;
    }
}

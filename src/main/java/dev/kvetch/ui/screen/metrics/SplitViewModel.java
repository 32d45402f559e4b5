package dev.kvetch.ui.screen.metrics;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.ScopeTrends;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.WhyNoData;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How the Metrics screen splits its charts, and which one another screen has asked for. */
public final class SplitViewModel {
    static final String TOGETHER = "All together";

    private final Navigation navigation;
    private final ScopeTrends trends;

    /** Empty until the user has chosen. */
    private Optional<String> chosen = Optional.empty();

    public SplitViewModel(Selection selection, Navigation navigation) {
        this.navigation = navigation;
        trends = selection.trends(List.of());
    }

    WhyNoData whyNoData() {
        return navigation.whyNoData();
    }

    static String title(SplitBy by) {
        return "By " + by.word();
    }

    static List<String> choices(Focus focus) {
        return Stream.concat(
                        Stream.of(TOGETHER), SplitBy.offered(focus).stream().map(SplitViewModel::title))
                .distinct()
                .toList();
    }

    boolean takeMarksRequest() {
        return navigation.takeMarksRequest();
    }

    void choose(String title) {
        chosen = Optional.of(title);
    }

    /** Several models are drawn apart unless the user says otherwise. */
    Optional<SplitBy> by(Focus focus) {
        if (chosen.equals(Optional.of(TOGETHER))) {
            return Optional.empty();
        }
        return chosen.flatMap(title -> SplitBy.offered(focus).stream()
                        .filter(by -> title(by).equals(title))
                        .findFirst())
                .or(() -> Optional.of(SplitBy.MODEL).filter(by -> focus.mixesModels()));
    }

    void draws(List<Kpi> kpis) {
        trends.keep(kpis);
    }

    SplitChart.Split split(Snapshot snapshot, SplitBy by, Kpi kpi) {
        return by.of(snapshot, kpi, trends);
    }

    Optional<Kpi> takeRequest() {
        return navigation.takeChartRequest();
    }
}

package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.QuestionFields;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.Question;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.CapacityReports;
import dev.kvetch.present.wording.HeadroomWording;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.WhatIf;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Exports;
import dev.kvetch.ui.state.LatestJob;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.state.StoredPast;
import dev.kvetch.ui.widget.WhyNoData;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The pools that can be asked about, the what-if that has been typed, and its answer. */
public final class PlanViewModel {
    /** The traffic that a what-if begins from. */
    enum Basis {
        NOW("As it is now", Duration.ofHours(2)),
        DAY("The peak of the last day", Duration.ofDays(1)),
        WEEK("The peak of the last week", Duration.ofDays(7));

        final String label;

        /** For {@code NOW}, it applies only in the past. */
        private final Duration length;

        Basis(String label, Duration length) {
            this.label = label;
            this.length = length;
        }
    }

    /** What each field of a question is called on the screen, in the form's order. */
    static final List<Map.Entry<String, String>> FIELDS = List.of(
            Map.entry("rate", "Requests a second"),
            Map.entry("replicas", "Replicas"),
            Map.entry("prompt-tokens", "Prompt tokens"),
            Map.entry("output-tokens", "Output tokens"),
            Map.entry("hit-rate", "Prefix hit rate"),
            Map.entry("max-batch", "Batch cap"));

    /** In the past, the pools are learnt anew once the moment has moved this far. */
    private static final long MOVED_MILLIS = 10_000;

    final ObjectProperty<List<Pool>> pools = new SimpleObjectProperty<>(List.of());
    final ObjectProperty<Optional<Pool>> chosen = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<Prediction>> answer = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty mistake = new SimpleStringProperty("");
    final BooleanProperty reading = new SimpleBooleanProperty();

    /** Whether the question has changed since the answer. */
    final BooleanProperty outdated = new SimpleBooleanProperty();

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final Exports exports;
    private final LatestJob<List<Pool>> learning;
    private final LatestJob<Prediction> predicting;
    private final WhatIf whatIf = new WhatIf();
    private final Map<String, String> typed = new HashMap<>();
    private Basis basis = Basis.NOW;
    private Optional<Span> learntFrom = Optional.empty();
    private Optional<Scope> wanted = Optional.empty();

    public PlanViewModel(
            Connection connection, Selection selection, Navigation navigation, Exports exports, Background background) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
        this.exports = exports;
        this.learning = new LatestJob<>(background, this::offer, this::failed);
        this.predicting = new LatestJob<>(
                background,
                found -> {
                    outdated.set(false);
                    answer.set(Optional.of(found));
                },
                this::failed);
        connection.onLeave(() -> {
            learning.drop();
            learntFrom = Optional.empty();
            offer(List.of());
        });
    }

    /** Whether another screen has asked for a pool's headroom, which is then chosen. */
    boolean takeRequest() {
        Optional<Scope> asked = navigation.takeHeadroomRequest();
        wanted = asked.or(() -> wanted);
        if (asked.isPresent() && !pools.get().isEmpty()) {
            offer(pools.get());
        }
        return asked.isPresent();
    }

    /** A sweep needs a server to send its load to. */
    boolean offersSweeps() {
        return !connection.is(Connection.Mode.REPLAY);
    }

    boolean takeSweepRequest() {
        return navigation.takeSweepRequest();
    }

    void update() {
        Snapshot shown = selection.shown().orElse(null);
        if (shown == null) {
            return;
        }
        boolean past = selection.inThePast() || connection.is(Connection.Mode.REPLAY);
        if (basis == Basis.NOW && !past) {
            learning.drop();
            learntFrom = Optional.empty();
            if (!shown.pools().equals(pools.get()) || reading.get()) {
                offer(shown.pools());
            }
            return;
        }
        Span span = Span.ending(shown.time(), basis.length);
        if (learntFrom
                .filter(last -> last.length().equals(span.length())
                        && (!past || Math.abs(last.to() - span.to()) < MOVED_MILLIS))
                .isEmpty()) {
            learntFrom = Optional.of(span);
            reading.set(true);
            StoredPast.of(connection).ifPresent(history -> learning.start(() -> history.pools(span)));
        }
    }

    WhyNoData whyNoData() {
        return navigation.whyNoData();
    }

    void base(Basis other) {
        basis = other;
        update();
    }

    /** Says which traffic the figures that were seen are those of. */
    String basisInWords() {
        return learntFrom
                .map(span -> "The rate is that of the busiest five minutes up to "
                        + selection.times().date(span.to()) + ".")
                .orElse("");
    }

    /** The title of one that hurts a replica of the chosen pool now. */
    Optional<String> incident() {
        return chosen.get().flatMap(this::troubleOf).map(IncidentWording::title);
    }

    /**
     * Room that was learnt in calm would mislead beside an open incident. An answer takes a moment, so the chosen pool's
     * figure is that of the answer beside it.
     */
    String headroom(Pool newest) {
        Pool pool = answer.get()
                .map(Prediction::pool)
                .filter(its -> its.name().equals(newest.name()))
                .orElse(newest);
        return troubleOf(newest).isPresent() && !(pool.headroom().value() < 0)
                ? "in an incident"
                : HeadroomWording.figure(pool.headroom(), pool.capUnknown());
    }

    private Optional<Incident> troubleOf(Pool pool) {
        return selection.shown().flatMap(snapshot -> snapshot.troubleOf(pool));
    }

    void choose(Pool pool) {
        answer.set(Optional.empty());
        predicting.drop();
        chosen.set(Optional.of(pool));
        ask();
    }

    void type(String field, String text) {
        typed.put(field, text);
        outdated.set(true);
        predicting.drop();
        ask();
    }

    void export() {
        answer.get().ifPresent(shown -> {
            long now = selection.shown().map(Snapshot::time).orElseGet(connection::now);
            Span span = learntFrom.orElse(Span.ending(now, Duration.ZERO));
            Times times = exports.times();
            exports.text(
                    exports.name("plan", shown.pool().name(), now) + ".html",
                    () -> CapacityReports.of(span, List.of(shown), "html", times));
        });
    }

    /** The pool that was asked for, or the one that was chosen, or else the tightest. */
    private void offer(List<Pool> found) {
        reading.set(false);
        pools.set(found);
        Comparator<Pool> tightest = Comparator.comparingDouble(Pool::sureHeadroom);
        chosen.set(wanted.flatMap(
                        scope -> found.stream().filter(pool -> pool.isIn(scope)).min(tightest))
                .or(() -> chosen.get()
                        .flatMap(last -> found.stream()
                                .filter(pool -> pool.name().equals(last.name()))
                                .findFirst()))
                .or(() -> found.stream().min(tightest)));
        wanted = wanted.filter(scope -> found.isEmpty());
        ask();
    }

    private void ask() {
        Pool pool = chosen.get().orElse(null);
        mistake.set("");
        if (pool == null) {
            predicting.drop();
            answer.set(Optional.empty());
            return;
        }
        try {
            Question question = QuestionFields.read(
                    pool,
                    field -> Optional.ofNullable(typed.get(field)).filter(text -> !text.isBlank()),
                    field -> FIELDS.stream()
                            .filter(known -> known.getKey().equals(field))
                            .findFirst()
                            .orElseThrow()
                            .getValue());
            predicting.start(() -> whatIf.answer(pool, question));
        } catch (ConfigException wrong) {
            predicting.drop();
            failed(String.valueOf(wrong.getMessage()));
        }
    }

    private void failed(String why) {
        reading.set(false);
        mistake.set(Text.sentence(why));
    }
}

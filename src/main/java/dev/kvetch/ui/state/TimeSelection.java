package dev.kvetch.ui.state;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.HistoryReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/**
 * Where in time the charts look, and what history gives for that. One question is put to history at a time, and the
 * newest waits its turn, so that dragging a chart never builds a queue.
 */
public final class TimeSelection {
    public static final List<Duration> RANGES = List.of(
            Duration.ofMinutes(2),
            Duration.ofMinutes(15),
            Duration.ofHours(1),
            Duration.ofHours(6),
            Duration.ofHours(24),
            Duration.ofDays(7));
    private static final Duration SHORTEST = Duration.ofSeconds(20);
    public static final Duration LONGEST = Duration.ofDays(31);
    private static final long REFRESH_MILLIS = 60_000;
    private static final int MOST_INCIDENTS = 300;

    /** Fewer scrapes than these make no curve. */
    private static final int LEAST_POINTS = 30;

    /** Changes that come closer than this are a drag, during which history is asked only now and then. */
    private static final long REST_MILLIS = 150;

    private static final long DRAG_REFRESH_MILLIS = 700;

    /** What the charts are compared with: a fixed time earlier, or the span that ends at {@code pinned}. */
    public record Comparison(String label, Duration earlier, OptionalLong pinned) {
        public static final List<Comparison> USUAL = List.of(
                new Comparison("an hour ago", Duration.ofHours(1), OptionalLong.empty()),
                new Comparison("a day ago", Duration.ofDays(1), OptionalLong.empty()),
                new Comparison("a week ago", Duration.ofDays(7), OptionalLong.empty()));

        long shift(long end) {
            return pinned.isPresent() ? end - pinned.getAsLong() : earlier.toMillis();
        }
    }

    /** @param past the whole snapshot of a past span; for the present, the other parts fill in what memory lacks */
    private record Answer(
            Scope scope,
            Span span,
            Optional<Snapshot> past,
            List<Readings> trend,
            List<Incident> incidents,
            List<Event> events,
            Optional<Comparison> comparison,
            List<Readings> compared) {}

    public final ObjectProperty<Scope> scope = new SimpleObjectProperty<>(Scope.FLEET);
    public final ObjectProperty<Duration> range = new SimpleObjectProperty<>(RANGES.get(0));
    /** Empty while the charts follow the present. */
    public final ObjectProperty<OptionalLong> end = new SimpleObjectProperty<>(OptionalLong.empty());

    public final ObjectProperty<Optional<Comparison>> comparison = new SimpleObjectProperty<>(Optional.empty());

    private final Background background;
    private final LongSupplier clock;
    private final Supplier<Times> times;
    private final Runnable onChange;
    private final Consumer<String> onFailure;
    private Optional<HistoryReader> history = Optional.empty();
    private Optional<Span> bounds = Optional.empty();
    private Optional<Answer> answer = Optional.empty();
    /** From a moment that was chosen to the end of the span that it was chosen for. */
    private Optional<Span> moment = Optional.empty();

    private boolean asking;
    private boolean stale;
    private boolean rangeChosen;

    private long movedNanos = System.nanoTime();
    private long answeredNanos = movedNanos;

    TimeSelection(
            Background background,
            LongSupplier clock,
            Supplier<Times> times,
            Runnable onChange,
            Consumer<String> onFailure) {

        this.background = background;
        this.clock = clock;
        this.times = times;
        this.onChange = onChange;
        this.onFailure = onFailure;
        range.addListener((unused, before, now) -> rangeChosen = true);

        Stream.of(scope, range, end, comparison)
                .forEach(choice -> choice.addListener((unused, before, now) -> {
                    moved();
                    onChange.run();
                }));
    }

    /** What the charts show. */
    public Span span() {
        return Span.ending(end.get().orElseGet(clock), range.get());
    }

    /** A span that reaches the present goes live again. */
    public void show(Span wanted) {
        Duration length = Collections.max(List.of(SHORTEST, Collections.min(List.of(LONGEST, wanted.length()))));
        long latest = bounds.map(Span::to).orElseGet(clock::getAsLong);
        long to = Math.max(
                bounds.map(Span::from).orElse(latest - 2 * LONGEST.toMillis()) + 1, Math.min(latest, wanted.to()));
        range.set(length);
        end.set(bounds.isEmpty() && to >= latest - 1000 ? OptionalLong.empty() : OptionalLong.of(to));
    }

    /** With the verdict and the gauges of this moment in it. */
    public void show(Span wanted, long at) {
        show(wanted);
        moment = Optional.of(new Span(at, span().to()));
        ask();
    }

    /** @param share of the range; negative is earlier */
    public void pan(double share) {
        show(Span.ending(span().to() + Math.round(share * range.get().toMillis()), range.get()));
    }

    /** The time {@code around} keeps its place. */
    public void zoom(double factor, long around) {
        show(new Span(
                around - Math.round((around - span().from()) * factor),
                around + Math.round((span().to() - around) * factor)));
    }

    /** The span in view becomes the "before" that later ones are laid over. */
    public void pin() {
        comparison.set(Optional.of(new Comparison(
                times.get().minute(span().from()) + "–" + times.get().minute(span().to()),
                Duration.ZERO,
                OptionalLong.of(span().to()))));
    }

    /** @param recording its span, when the history is a recording's, which has no present */
    void use(Optional<HistoryReader> newHistory, Optional<Span> recording) {
        history = Optional.empty();
        answer = Optional.empty();
        bounds = recording;
        scope.set(Scope.FLEET);
        comparison.set(Optional.empty());
        range.set(RANGES.get(0));
        rangeChosen = false;
        end.set(recording.stream().mapToLong(Span::to).findFirst());
        history = newHistory;
        ask();
    }

    /** Lengthens the first range to suit the time between scrapes, unless the user has chosen one. */
    void suit(double scrapeSeconds) {
        if (!rangeChosen) {
            RANGES.stream()
                    .filter(usual -> usual.toSeconds() >= LEAST_POINTS * scrapeSeconds)
                    .findFirst()
                    .ifPresent(range::set);
            rangeChosen = true;
        }
    }

    /** The live snapshot with history behind it, or the past's in its place. */
    Optional<Snapshot> compose(Optional<Snapshot> live) {
        if (end.get().isPresent()) {
            // Until history answers, what is at hand slides along.
            return answer.flatMap(Answer::past)
                    .or(() -> live.map(this::withHistory))
                    .map(known -> {
                        Focus focus = known.focus().orElseThrow();
                        return known.with(
                                known.incidents(),
                                known.events(),
                                focus.with(span(), focus.trend(), overlay(span().to())));
                    });
        }
        if (!asking
                && answer.filter(known -> Math.abs(span().to() - known.span().to()) > REFRESH_MILLIS
                                && (known.comparison().isPresent()
                                        || live.flatMap(Snapshot::focus)
                                                .filter(focus -> focus.trend().isEmpty()
                                                        || focus.trend().get(0).time()
                                                                > known.span().to())
                                                .isPresent()))
                        .isPresent()) {
            ask();
        }
        return live.map(this::withHistory);
    }

    private void moved() {
        long now = System.nanoTime();
        boolean dragging = now - movedNanos < REST_MILLIS * 1_000_000;
        movedNanos = now;
        if (dragging && (asking || now - answeredNanos < DRAG_REFRESH_MILLIS * 1_000_000)) {
            background.after(REST_MILLIS, () -> {
                if (movedNanos == now) {
                    ask();
                }
            });
        } else {
            ask();
        }
    }

    /** For when history has changed, as by a note. */
    void ask() {
        stale = true;
        HistoryReader source = history.orElse(null);
        if (asking || source == null) {
            return;
        }
        asking = true;
        stale = false;
        Scope wantedScope = scope.get();
        Span span = span();
        boolean past = end.get().isPresent();
        boolean playing = bounds.isPresent();
        Optional<Comparison> against = comparison.get();
        Optional<Long> chosen = moment.filter(held -> held.to() == span.to() && span.holds(held.from()))
                .map(Span::from);
        background.run(
                () -> {
                    List<Readings> compared = against.map(other -> source.trend(
                                    wantedScope,
                                    Span.ending(span.to() - other.shift(span.to()), span.length())
                                            .widened(0, past || other.pinned().isPresent() ? 0 : 2 * REFRESH_MILLIS)))
                            .orElse(List.of());
                    return past
                            ? new Answer(
                                    wantedScope,
                                    span,
                                    Optional.of(chosen.map(at -> source.at(wantedScope, span, at))
                                            .orElseGet(() -> source.at(wantedScope, span, !playing))),
                                    List.of(),
                                    List.of(),
                                    List.of(),
                                    against,
                                    compared)
                            : new Answer(
                                    wantedScope,
                                    span,
                                    Optional.empty(),
                                    source.trend(wantedScope, span),
                                    source.incidents(Span.ending(span.to(), LONGEST), MOST_INCIDENTS),
                                    source.events(span),
                                    against,
                                    compared);
                },
                found -> {
                    asking = false;
                    answeredNanos = System.nanoTime();
                    if (history.equals(Optional.of(source))) {
                        answer = Optional.of(found);
                    }
                    if (stale) {
                        ask();
                    }
                    onChange.run();
                },
                why -> {
                    asking = false;
                    onFailure.accept("History could not be read: " + why);
                });
    }

    private Snapshot withHistory(Snapshot live) {
        Focus focus = live.focus().orElseThrow();
        Answer known = answer.filter(found -> found.past().isEmpty()).orElse(null);
        if (known == null) {
            return live;
        }
        long memoryBegins = focus.trend().stream()
                .filter(point -> point.seconds() > 0)
                .mapToLong(Readings::time)
                .findFirst()
                .orElse(Long.MAX_VALUE);
        List<Readings> trend = new ArrayList<>(known.trend().stream()
                .filter(point -> known.scope().equals(focus.scope()) && point.time() < memoryBegins)
                .toList());
        if (!trend.isEmpty()
                && memoryBegins != Long.MAX_VALUE
                && memoryBegins - trend.get(trend.size() - 1).time()
                        > Math.max(
                                2.5
                                        * (trend.get(trend.size() - 1).time()
                                                - trend.get(Math.max(0, trend.size() - 2))
                                                        .time()),
                                4000)) {
            trend.add(Readings.missing(
                    trend.get(trend.size() - 1).time() + 1, new Reading.Missing(Reading.Reason.STALE, "")));
        }
        focus.trend().stream()
                .filter(point -> point.time() >= memoryBegins || memoryBegins == Long.MAX_VALUE)
                .forEach(trend::add);
        Set<Integer> ids = live.incidents().stream().map(Incident::id).collect(Collectors.toSet());
        // Another console may have stored an incident that this one has too.
        Stream<Incident> earlier = known.incidents().stream()
                .filter(old -> !old.open()
                        && !ids.contains(old.id())
                        && live.incidents().stream().noneMatch(old::repeats));
        return live.with(
                Stream.concat(earlier, live.incidents().stream()).toList(),
                Stream.concat(known.events().stream(), live.events().stream())
                        .distinct()
                        .toList(),
                focus.with(focus.span(), trend, overlay(focus.span().to())));
    }

    private Optional<Focus.Overlay> overlay(long to) {
        return answer.filter(known -> known.comparison().equals(comparison.get())
                        && known.scope().equals(scope.get()))
                .flatMap(known -> known.comparison()
                        .map(other -> new Focus.Overlay(other.label(), other.shift(to), known.compared())));
    }
}

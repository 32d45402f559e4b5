package dev.kvetch.ui.screen.review;

import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.CapacityReports;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Exports;
import dev.kvetch.ui.state.LatestJob;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.OpenRecording;
import dev.kvetch.ui.state.StoredPast;
import dev.kvetch.ui.widget.WhyNoData;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** The span that is reviewed, the reading of it, and the model that is looked at. */
public final class ReviewViewModel {
    enum Range {
        PERIOD("SLO period", 0),
        DAY("Day", 1),
        WEEK("Week", 7),
        MONTH("Month", 30);

        final String title;
        private final int days;

        Range(String title, int days) {
            this.title = title;
            this.days = days;
        }
    }

    /** History is read again this often while the screen is in view. A Prometheus is asked only when the operator says so. */
    private static final long FRESH_MILLIS = 30_000;

    final ObjectProperty<Optional<Review>> review = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<String>> chosen = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty failure = new SimpleStringProperty("");
    final BooleanProperty reading = new SimpleBooleanProperty();

    /** The share that has been read; negative while that is not known. */
    final DoubleProperty progress = new SimpleDoubleProperty(-1);

    private final Connection connection;
    private final Navigation navigation;
    private final Exports exports;
    private final Background background;
    private final LatestJob<Review> job;
    private final AtomicInteger question = new AtomicInteger();
    private Optional<Range> range = Optional.empty();
    private OptionalLong askedAt = OptionalLong.empty();
    private Optional<Site> askedOf = Optional.empty();

    public ReviewViewModel(Connection connection, Navigation navigation, Exports exports, Background background) {
        this.connection = connection;
        this.navigation = navigation;
        this.exports = exports;
        this.background = background;
        this.job = new LatestJob<>(
                background,
                found -> finish(Optional.of(found), ""),
                why -> finish(Optional.empty(), Text.sentence(why)));
        connection.onLeave(() -> {
            cancel();
            range = Optional.empty();
            askedAt = OptionalLong.empty();
            finish(Optional.empty(), "");
        });
    }

    /** A Prometheus holds a month that takes long to read, so its review begins with a day. */
    Range range() {
        return range.orElse(hasPrometheus() ? Range.DAY : Range.PERIOD);
    }

    /** A recording is reviewed as a whole. */
    boolean offersRanges() {
        return connection.recording().get().isEmpty();
    }

    void update() {
        boolean old =
                offersRanges() && !hasPrometheus() && Math.abs(connection.now() - askedAt.orElse(0)) >= FRESH_MILLIS;
        if (askedAt.isEmpty() || !askedOf.equals(Optional.of(connection.site().get())) || (old && !reading.get())) {
            read();
        }
    }

    void choose(Range other) {
        if (other != range()) {
            range = Optional.of(other);
            readAgain();
        }
    }

    /** What is on the screen goes, so that the progress shows. */
    void readAgain() {
        review.set(Optional.empty());
        read();
    }

    private void read() {
        cancel();
        Range asked = range();
        Duration length =
                asked == Range.PERIOD ? connection.site().get().slo().longestPeriod() : Duration.ofDays(asked.days);
        Span span = connection.recording().get().map(OpenRecording::span).orElse(Span.ending(connection.now(), length));
        boolean byPeriod = asked == Range.PERIOD && offersRanges();
        int number = question.get();
        askedAt = OptionalLong.of(connection.now());
        askedOf = Optional.of(connection.site().get());
        StoredPast.of(connection).ifPresent(history -> {
            progress.set(-1);
            reading.set(true);
            job.start(() -> history.review(span, byPeriod, share -> {
                if (question.get() != number) {
                    throw new CancellationException("another span has been asked for");
                }
                background.window().execute(() -> progress.set(share));
            }));
        });
    }

    /** The one that was chosen, or else the one that did worst. */
    Optional<ModelReview> model() {
        List<ModelReview> models = review.get().map(Review::models).orElse(List.of());
        return models.stream()
                .filter(model -> chosen.get().equals(Optional.of(model.model())))
                .findFirst()
                .or(() -> models.stream().max(Comparator.comparing(ReviewWording::health)));
    }

    /** By model. Unlike the rest of a review, these speak of the present. */
    Map<String, Spare> spare(Snapshot snapshot) {
        return review.get().stream()
                .flatMap(found -> found.models().stream())
                .flatMap(model -> Spare.of(
                        model.model(), snapshot, connection.site().get().prices())
                        .stream())
                .collect(Collectors.toMap(Spare::model, Function.identity()));
    }

    WhyNoData whyNoData() {
        return navigation.whyNoData();
    }

    void showHeadroom(String model) {
        navigation.showHeadroom(Scope.model(model));
    }

    void open(Incident incident) {
        navigation.showIncident(incident);
    }

    void export(String ending) {
        Times times = exports.times();
        review.get()
                .ifPresent(shown -> exports.text(
                        exports.name("review", shown.title(), shown.span().to()) + "." + ending,
                        () -> CapacityReports.of(shown, ending, times)));
    }

    private void cancel() {
        question.incrementAndGet();
        job.drop();
    }

    private void finish(Optional<Review> found, String why) {
        failure.set(why);
        review.set(found);
        reading.set(false);
    }

    private boolean hasPrometheus() {
        return connection.site().get().targets().stream().anyMatch(Target::isPrometheus);
    }
}

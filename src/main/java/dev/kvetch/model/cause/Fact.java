package dev.kvetch.model.cause;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.metric.Span;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One thing that diagnosis found. Only {@code present.wording} turns it into a sentence. */
public sealed interface Fact
        permits Condition,
                Fact.Moved,
                Fact.Held,
                Fact.Level,
                Fact.AgainstPeers,
                Fact.SlowLatency,
                Fact.NearKnee,
                Fact.Missing,
                Fact.ScrapeFailed,
                Fact.Replaced,
                Fact.Setting,
                Fact.Cards,
                Fact.PeersLeft,
                Fact.Elsewhere,
                Fact.SecondCause,
                Fact.Candidate,
                Fact.Text {
    /** A value, with the replica or target and the span that it was measured on. A baseline's span may have holes. */
    record Figure(String part, Span span, double value, From from) {
        public static final Figure UNKNOWN = new Figure("", new Span(0, 0), Double.NaN);

        public Figure(String part, Span span, double value) {
            this(part, span, value, From.FRAMES);
        }

        /** Such as one that an earlier version stored, with no source or span. */
        public boolean isPlaced() {
            return !part.isEmpty() && Double.isFinite(value);
        }
    }

    /** Where a figure comes from. */
    enum From {
        FRAMES,
        /** The server's counters at first contact. */
        LIFETIME,
        PEER;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** It changed by more than chance explains. */
    record Moved(Quantity quantity, Figure before, Figure now) implements Fact {}

    /** It did not rise by enough to matter. */
    record Held(Quantity quantity, Figure before, Figure now) implements Fact {}

    record Level(Quantity quantity, Figure now) implements Fact {
        public double value() {
            return now.value();
        }
    }

    record AgainstPeers(Quantity quantity, Figure own, List<Figure> peers) implements Fact {}

    /**
     * A latency that is past its SLO, or far above its baseline.
     *
     * @param quantile NaN for the mean
     * @param before empty when it is unknown, or was about as slow
     * @param atLeast whether it lies past the histogram's top bucket, so that the figure is a lower bound
     * @param onGauges false while only a span shorter than the gauges' window shows it
     * @param limit NaN when it is inside the SLO
     */
    record SlowLatency(
            Kpi kpi,
            double quantile,
            Optional<Figure> before,
            Figure now,
            boolean atLeast,
            boolean onGauges,
            double limit)
            implements Fact {}

    /**
     * A rising load is near the most that a replica serves inside the SLO. Rates are those of one replica.
     *
     * @param seconds until it gets there; 0 when it has, and NaN when it is not known to rise any more
     */
    record NearKnee(double rate, double knee, double seconds) implements Fact {}

    record Missing(Quantity quantity) implements Fact {}

    record ScrapeFailed(Problem problem) implements Fact {}

    /** Replicas joined and left one discovery source. */
    record Replaced(int joined, int left) implements Fact {}

    /** @param ofPeers whether {@code other} is its peers' value, and not its own earlier one */
    record Setting(String name, String other, String own, boolean ofPeers) implements Fact {}

    /** Replicas of its pool that stopped, and whose traffic it takes. As advice, it is to bring them back. */
    record PeersLeft(List<String> names) implements Fact, Advice {}

    /**
     * The GPUs behind a slow device.
     *
     * @param named those that show a fault, or the replica's only one; failing that, its hottest
     * @param hottestOf how many GPUs the replica has, when none shows a fault; otherwise 0
     */
    record Cards(List<Card> named, int hottestOf) implements Fact {}

    /** @param celsius NaN when it is not reported */
    record Card(String name, double celsius) {}

    /** What users feel on another replica as a result. */
    record Elsewhere(String part, List<Fact> symptom) implements Fact {}

    /** One of the incident's other replicas has this cause as well. */
    record SecondCause(String part, Cause cause) implements Fact {}

    /** A cause that would give these symptoms, and what keeps it from being checked. */
    record Candidate(Cause cause, Fact obstacle) implements Fact {}

    /** Words that come from outside diagnosis: from history, a profile or an event. They are shown as they are. */
    record Text(String sentence) implements Fact, Advice {}
}

package dev.kvetch.model.metric;

import java.util.Locale;
import java.util.Map;

/** A KPI's value, or the reason why there is none. */
public sealed interface Reading {
    /** The figure, or NaN when there is none. */
    double figure(Stat stat);

    default double figure() {
        return figure(Stat.MEAN);
    }

    /** Whether the figure is derived or approximate, and not what the server measured. */
    default boolean estimated() {
        return false;
    }

    /** The figure with its unit and any caveat ("≈", "&gt;"), or a dash. */
    default String format(Unit unit, Stat stat) {
        double figure = figure(stat);
        if (Double.isNaN(figure)) {
            return "–";
        }
        return (estimated() ? "≈ " : "") + unit.format(figure);
    }

    /** One number. {@code low} and {@code high} are its extremes over the span that it stands for. */
    record Value(double value, boolean estimated, double low, double high) implements Reading {
        public Value(double value, boolean estimated) {
            this(value, estimated, value, value);
        }

        @Override
        public double figure(Stat stat) {
            return value;
        }
    }

    /** A counter over the server's whole life, where no rate can be told. */
    record Total(double total, boolean estimated) implements Reading {
        @Override
        public double figure(Stat stat) {
            return total;
        }
    }

    record Spread(Distribution observed, Percentile p50, Percentile p95, Percentile p99, boolean estimated)
            implements Reading {
        public Percentile percentile(Stat stat) {
            return switch (stat) {
                case MEAN, P50 -> p50;
                case P95 -> p95;
                case P99 -> p99;
                case MAX -> new Quantiles(observed, Quantiles.Method.FITTED).at(1);
            };
        }

        @Override
        public double figure(Stat stat) {
            return stat == Stat.MEAN ? observed.mean() : percentile(stat).value();
        }

        @Override
        public String format(Unit unit, Stat stat) {
            return stat != Stat.MEAN && percentile(stat).pastTopBucket()
                    ? percentile(stat).format(unit)
                    : Reading.super.format(unit, stat);
        }
    }

    /** A distribution of which the server gives the mean alone. It has no percentiles. */
    record Mean(double count, double mean, boolean estimated) implements Reading {
        @Override
        public double figure(Stat stat) {
            return stat == Stat.MEAN ? mean : Double.NaN;
        }
    }

    /** How many requests ended in each way that the engine tells apart. Its figure is the share that completed. */
    record Outcomes(Map<Signal, Double> counts) implements Reading {
        public double count() {
            return counts.values().stream().mapToDouble(Double::doubleValue).sum();
        }

        public double share(Signal outcome) {
            return counts.getOrDefault(outcome, Double.NaN) / count();
        }

        @Override
        public double figure(Stat stat) {
            return share(Signal.COMPLETED);
        }
    }

    /** {@code hint} says what to do about it, and may be empty. */
    record Missing(Reason reason, String hint) implements Reading {
        @Override
        public double figure(Stat stat) {
            return Double.NaN;
        }
    }

    enum Reason {
        NOT_EXPOSED,
        NO_REQUESTS,
        WARMING_UP,
        STALE,
        UNREACHABLE;

        public String id() {
            return words().replace(' ', '-');
        }

        public String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}

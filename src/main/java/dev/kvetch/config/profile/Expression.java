package dev.kvetch.config.profile;

import java.util.List;
import java.util.stream.Stream;

/** Arithmetic over series, by which a profile says how to get a signal. */
public sealed interface Expression {
    Stream<Selector> selectors();

    record Constant(double value) implements Expression {
        @Override
        public Stream<Selector> selectors() {
            return Stream.empty();
        }
    }

    /** When {@code optional}, a family that has no series with these labels yet counts as 0. */
    record Select(Selector selector, boolean optional) implements Expression {
        @Override
        public Stream<Selector> selectors() {
            return Stream.of(selector);
        }
    }

    /** The mean of the series, such as those of a card's cores. */
    record Mean(Selector selector) implements Expression {
        @Override
        public Stream<Selector> selectors() {
            return Stream.of(selector);
        }
    }

    /** A number that stands in a label, as in info metrics. */
    record Label(Selector selector, String label) implements Expression {
        @Override
        public Stream<Selector> selectors() {
            return Stream.of(selector);
        }
    }

    /** How many different names stand in these labels, as lists with commas, of the series with the largest value. */
    record Names(Selector selector, List<String> labels) implements Expression {
        @Override
        public Stream<Selector> selectors() {
            return Stream.of(selector);
        }
    }

    record Operation(Expression left, char operator, Expression right) implements Expression {
        public static final char MAX = '^';

        @Override
        public Stream<Selector> selectors() {
            return Stream.concat(left.selectors(), right.selectors());
        }

        public String promql(String a, String b) {
            return switch (operator) {
                case MAX -> "(" + a + " > " + b + " or " + b + ")";
                case '>' -> "(" + a + " > bool " + b + ")";
                default -> "(" + a + " " + operator + " " + b + ")";
            };
        }

        public double apply(double a, double b) {
            return switch (operator) {
                case '+' -> a + b;
                case '-' -> a - b;
                case '*' -> a * b;
                case MAX -> Math.max(a, b);
                case '>' -> Math.max(0, Math.signum(a - b));
                default -> a / b;
            };
        }
    }
}

package dev.kvetch.present.wording;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** The words for how much more a pool can take. */
public final class HeadroomWording {
    private HeadroomWording() {}

    /** Short, for a table. Where the batch cap is unknown, only the low end is told. */
    public static String figure(Estimate headroom, boolean capUnknown) {
        if (!headroom.known()) {
            Reading.Reason why = headroom.missing().orElseThrow().reason();
            return switch (why) {
                case WARMING_UP -> "learning";
                case NO_REQUESTS -> why.words();
                default -> "unknown";
            };
        }
        if (headroom.value() < 0) {
            return "none";
        }
        if (capUnknown) {
            return headroom.low() > 0 ? "≥ " + percent(headroom.low()) : "unknown";
        }
        return "≈ " + percent(headroom.value());
    }

    /** One sentence about a pool as it stands. */
    public static String sentence(Pool pool) {
        Estimate headroom = pool.headroom();
        if (!headroom.known()) {
            return "Not known: " + headroom.missing().orElseThrow().hint() + ".";
        }
        int sound = pool.replicas() - pool.faulty().size();
        String replicas = Text.count(sound, pool.faulty().isEmpty() ? "replica" : "healthy replica");
        Estimate most = pool.limits().sloRate().times(sound);
        if (most.value() == 0) {
            return "No load fits inside the SLO: " + alone(pool.limits()) + ".";
        }
        String arrive = rate(pool.rate()) + " requests a second arrive, and " + replicas + " can serve ";
        if (headroom.value() < 0) {
            return "No room: " + arrive + "about " + rate(most.value()) + " inside the SLO.";
        }
        if (pool.capUnknown()) {
            return (headroom.low() > 0 ? "Room for at least " + percent(headroom.low()) + " more: " : "Not known: ")
                    + arrive + rate(most.low()) + " to " + rate(most.high())
                    + " inside the SLO, depending on the batch cap.";
        }
        return "Room for about " + percent(headroom.value()) + " more: " + arrive
                + interval(most, HeadroomWording::rate) + " inside the SLO.";
    }

    /** Why not even a lone request meets the SLO. */
    public static String alone(Limits limits) {
        return limits.breaksFirst().map(Kpi::shortLabel).orElse("a latency")
                + " is past its limit even with no other request";
    }

    /** Such as "5.9 (5.3 to 6.6)". */
    public static String interval(Estimate estimate, DoubleFunction<String> format) {
        return estimate.known() ? format.apply(estimate.value()) + " (" + bounds(estimate, format) + ")" : "unknown";
    }

    public static String bounds(Estimate estimate, DoubleFunction<String> format) {
        return estimate.known() ? format.apply(estimate.low()) + " to " + format.apply(estimate.high()) : "–";
    }

    public static String rate(double perSecond) {
        return Unit.COUNT.format(perSecond);
    }

    /** To two digits, since a third would not be true. */
    public static String percent(double share) {
        return String.format(
                Locale.ROOT,
                "%,d%%",
                BigDecimal.valueOf(100 * share)
                        .round(new MathContext(2, RoundingMode.FLOOR))
                        .longValue());
    }
}

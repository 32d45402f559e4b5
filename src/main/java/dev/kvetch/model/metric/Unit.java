package dev.kvetch.model.metric;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a number measures, and how people read it. Values are always held in the base unit. */
public enum Unit {
    SECONDS,
    TOKENS,
    COUNT,
    PER_SECOND,
    TOKENS_PER_SECOND,
    TOKENS_PER_JOULE,
    RATIO,
    BYTES,
    BYTES_PER_SECOND,
    WATTS,
    CELSIUS,
    HERTZ,
    MONEY,
    HOURS,
    THROTTLE_BITS,
    XID_CODE;

    private static final double MIB = 1024 * 1024;
    private static final double GIB = 1024 * MIB;

    public String format(double value) {
        return switch (this) {
            case SECONDS -> seconds(value);
            case TOKENS -> number(Math.rint(value)) + " tok";
            case COUNT -> number(value);
            case PER_SECOND -> number(value) + " /s";
            case TOKENS_PER_SECOND -> number(value) + " tok/s";
            case TOKENS_PER_JOULE -> number(value) + " tok/J";
            case RATIO -> percent(value);
            case BYTES -> value >= GIB ? number(value / GIB) + " GiB" : number(value / MIB) + " MiB";
            case BYTES_PER_SECOND -> value >= 1e9 ? number(value / 1e9) + " GB/s" : number(value / 1e6) + " MB/s";
            case WATTS -> value >= 10_000 ? number(value / 1000) + " kW" : number(value) + " W";
            case CELSIUS -> number(value) + " °C";
            case HERTZ -> value >= 1e9 ? digits(value / 1e9, 3) + " GHz" : number(value / 1e6) + " MHz";
            case MONEY ->
                "$" + (value >= 0.1 || value == 0 ? String.format(Locale.ROOT, "%,.2f", value) : digits(value, 2));
            case HOURS -> number(value) + " h";
            case THROTTLE_BITS -> Throttle.describe((long) value);
            case XID_CODE -> value == 0 ? "none" : "XID " + (long) value;
        };
    }

    private static String seconds(double value) {
        if (value > 0 && value < 0.0001) {
            return number(value * 1e6) + " µs";
        }
        if (value < 0.9995) {
            return number(value * 1000) + " ms";
        }
        if (value < 600) {
            return number(value) + " s";
        }
        return value < 36_000 ? number(value / 60) + " min" : number(value / 3600) + " h";
    }

    /** Never rounds to "0%" or "100%" what is neither: the last per cent of a cache matters. */
    private static String percent(double ratio) {
        double percent = ratio * 100;
        if (percent > 0 && percent < 0.95) {
            return percent < 0.05 ? "< 0.1%" : digits(percent, 1) + "%";
        }
        return percent >= 99.5 && percent < 100 ? digits(Math.min(percent, 99.9), 3) + "%" : Math.round(percent) + "%";
    }

    private static String number(double value) {
        double size = Math.abs(value);
        if (size >= 999_500_000) {
            return digits(value / 1e9, 3) + "G";
        }
        if (size >= 999_500) {
            return digits(value / 1e6, 3) + "M";
        }
        if (size >= 9_999.5) {
            return digits(value / 1e3, 3) + "k";
        }
        return size >= 9.95 ? Long.toString(Math.round(value)) : digits(value, 2);
    }

    private static String digits(double value, int significant) {
        if (!Double.isFinite(value)) {
            return "?";
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(significant))
                .stripTrailingZeros()
                .toPlainString();
    }
}

package dev.kvetch.config.file;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts as people write them: {@code 5s}, {@code 500 ms}, {@code 90%}, {@code 16 GiB}. */
public final class Quantities {
    private static final Pattern AMOUNT =
            Pattern.compile("(\\d{1,15}(?:\\.\\d{0,30})?|\\.\\d{1,30})[\\s\\u00A0\\u202F]*([a-z%]*)");
    private static final Map<String, Double> BYTES =
            Map.of("b", 1.0, "mb", 1e6, "gb", 1e9, "mib", 0x1p20, "gib", 0x1p30);

    private record Amount(BigDecimal number, String unit) {
        double times(double factor) {
            return number.multiply(BigDecimal.valueOf(factor)).doubleValue();
        }
    }

    private Quantities() {}

    /** A bare number is seconds. */
    public static double seconds(String text) {
        String expected = "a duration, such as 5s, 500 ms or 2m";
        Amount amount = amount(text, expected);
        return amount.times(
                switch (amount.unit()) {
                    case "ms", "msec", "millisecond", "milliseconds" -> 0.001;
                    case "", "s", "sec", "secs", "second", "seconds" -> 1;
                    case "m", "min", "mins", "minute", "minutes" -> 60;
                    case "h", "hr", "hour", "hours" -> 3600;
                    case "d", "day", "days" -> 86_400;
                    case "w", "week", "weeks" -> 604_800;
                    default -> throw wrong(text, expected);
                });
    }

    public static Duration duration(String text, Duration least, Duration most) {
        double millis = seconds(text) * 1000;
        if (millis < least.toMillis() || millis > most.toMillis()) {
            throw wrong(text, "between " + format(least) + " and " + format(most));
        }
        return Duration.ofMillis(Math.round(millis));
    }

    /** A time of day or a date in {@code zone}, an ISO time with its offset, or so long before {@code end}. */
    public static long moment(String text, long end, ZoneId zone) {
        String plain = text.strip()
                .toUpperCase(Locale.ROOT)
                .replaceFirst("(?<=\\d) +(?=\\d)", "T")
                .replaceFirst(" *UTC$", "Z");
        ZonedDateTime last = Instant.ofEpochMilli(end).atZone(zone);
        try {
            if (plain.matches("\\d{13}")) {
                return Long.parseLong(plain);
            }
            if (plain.matches("\\d\\d?:.*")) {
                ZonedDateTime today = last.with(LocalTime.parse(plain.charAt(1) == ':' ? "0" + plain : plain));
                return (today.isAfter(last.plusHours(1)) ? today.minusDays(1) : today)
                        .toInstant()
                        .toEpochMilli();
            }
            if (plain.matches("\\d{4}-.*")) {
                if (plain.matches(".*T.*(Z|[+-][\\d:]+)")) {
                    return OffsetDateTime.parse(plain).toInstant().toEpochMilli();
                }
                return LocalDateTime.parse(plain.contains("T") ? plain : plain + "T00:00")
                        .atZone(zone)
                        .toInstant()
                        .toEpochMilli();
            }
            return end - Math.round(1000 * seconds(text.strip().replaceFirst("(?i)^-| *ago$", "")));
        } catch (DateTimeParseException | ConfigException other) {
            throw wrong(text, "a time, such as 14:05, 2026-01-31 14:05 or 2h");
        }
    }

    /** The same for a time that is to come: the next such time of day, or so long after {@code now}. */
    public static long comingMoment(String text, long now, ZoneId zone) {
        String plain = text.strip().replaceFirst("(?i)^(in +|\\+)", "");
        long time = moment(plain, now, zone);
        if (!plain.matches("(?s)\\d{13}|\\d\\d?:.*|\\d{4}-.*")) {
            return 2 * now - time;
        }
        boolean past = time < now - Duration.ofMinutes(1).toMillis();
        if (past && plain.matches("(?s)\\d\\d?:.*")) {
            return Instant.ofEpochMilli(time)
                    .atZone(zone)
                    .plusDays(1)
                    .toInstant()
                    .toEpochMilli();
        }
        if (past) {
            throw wrong(text, "a time that is still to come");
        }
        return time;
    }

    /** A bare number must be 0..1, because "90" could be a typo for either "0.90" or "90%". */
    public static double ratio(String text) {
        String expected = "a share, such as 90% or 0.9";
        Amount amount = amount(text, expected);
        double ratio = amount.times(amount.unit().equals("%") ? 0.01 : 1);
        if (ratio > 1 || !(amount.unit().isEmpty() || amount.unit().equals("%"))) {
            throw wrong(text, expected);
        }
        return ratio;
    }

    public static double number(String text) {
        Amount amount = amount(text, "a number, such as 10 or 2.5");
        if (!amount.unit().isEmpty()) {
            throw wrong(text, "a number, such as 10 or 2.5");
        }
        return amount.times(1);
    }

    public static int whole(String text, int least, int most) {
        // Tools such as pandas write a whole number as 3.0.
        String digits = text.strip().replaceFirst("\\.0+$", "");
        if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) < least || Integer.parseInt(digits) > most) {
            throw wrong(text, "a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(digits);
    }

    public static double money(String text) {
        return number(text.strip().replaceFirst("^\\$\\s*", ""));
    }

    public static double bytes(String text) {
        Amount amount = amount(text, "a size, such as 16 GiB");
        Double factor = BYTES.get(amount.unit().isEmpty() ? "b" : amount.unit());
        if (factor == null) {
            throw wrong(text, "a size, such as 16 GiB");
        }
        return amount.times(factor);
    }

    public static double of(Unit unit, String text) {
        return switch (unit) {
            case SECONDS -> seconds(text);
            case RATIO -> ratio(text);
            default -> number(text);
        };
    }

    /** Exact, so that {@link #of} reads the same value back. */
    public static String format(Unit unit, double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        if (unit == Unit.RATIO) {
            return plain(exact.movePointRight(2)) + "%";
        }
        if (unit == Unit.SECONDS) {
            return value < 1 ? plain(exact.movePointRight(3)) + " ms" : plain(exact) + " s";
        }
        return plain(exact);
    }

    public static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis % 86_400_000 == 0 && millis > 86_400_000) {
            return duration.toDays() + " days";
        }
        if (millis % 60_000 == 0 && millis > 0) {
            return millis % 3_600_000 == 0 ? duration.toHours() + " h" : duration.toMinutes() + " min";
        }
        return format(Unit.SECONDS, millis / 1000.0);
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private static Amount amount(String text, String expected) {
        Matcher match = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw wrong(text, expected);
        }
        return new Amount(new BigDecimal(match.group(1)), match.group(2));
    }

    private static ConfigException wrong(String text, String expected) {
        return new ConfigException("\"" + Text.line(text, 40) + "\" is not " + expected);
    }
}

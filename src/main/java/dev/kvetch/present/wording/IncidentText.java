package dev.kvetch.present.wording;

import dev.kvetch.model.metric.Span;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.LongStream;

/** Times as text. */
public final class IncidentText {

    private static final TimeZone LOCAL = TimeZone.getDefault();

    private IncidentText() {}

    /** For every time that this process shows or reads from now on. */
    public static void useUtc(boolean utc) {
        TimeZone.setDefault(utc ? TimeZone.getTimeZone("UTC") : LOCAL);
    }

    public static String zone(long time) {
        return format("zzz", time);
    }

    public static String zonedClock(long time) {
        return clock(time) + " " + zone(time);
    }

    /** With its date, unless that is today's. */
    public static String moment(long time) {
        return (format("yyyy D", time).equals(format("yyyy D", System.currentTimeMillis()))
                        ? ""
                        : format("d MMM ", time))
                + clock(time);
    }

    public static String span(Span span) {
        return format("yyyy-MM-dd HH:mm:ss", span.from())
                + (zone(span.from()).equals(zone(span.to())) ? "" : " " + zone(span.from())) + " to "
                + (format("yyyy D", span.from()).equals(format("yyyy D", span.to()))
                        ? zonedClock(span.to())
                        : date(span.to()));
    }

    public static String iso(long time) {
        return format("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", time);
    }

    /** The times in the span that are round multiples of the step, by the clock on the wall. */
    public static LongStream ticks(Span span, long step) {
        long offset = TimeZone.getDefault().getOffset(span.to());
        return LongStream.iterate(
                Math.floorDiv(span.from() + offset, step) * step + step - offset,
                tick -> tick <= span.to(),
                tick -> tick + step);
    }

    public static String tick(long time, long step) {
        return step < 60_000
                ? clock(time)
                : format(step >= 86_400_000 || clock(time).equals("00:00:00") ? "d MMM" : "HH:mm", time);
    }

    private static String format(String pattern, long time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                .withZone(ZoneId.systemDefault())
                .format(Instant.ofEpochMilli(time));
    }

    public static String clock(long time) {
        return format("HH:mm:ss", time);
    }

    public static String date(long time) {
        return format("yyyy-MM-dd HH:mm:ss zzz", time);
    }
}

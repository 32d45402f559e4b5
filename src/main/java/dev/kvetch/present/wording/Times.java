package dev.kvetch.present.wording;

import dev.kvetch.model.metric.Span;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.LongStream;

/** Times as text, in the zone that one reader has chosen. */
public record Times(ZoneId zone) {
    public static final Times UTC = new Times(ZoneId.of("UTC"));

    public String zoneName(long time) {
        return format("zzz", time);
    }

    public String zonedClock(long time) {
        return clock(time) + " " + zoneName(time);
    }

    /** With its date, unless that is today's. */
    public String moment(long time) {
        return day(time) + clock(time);
    }

    /** The same, to the minute. */
    public String deadline(long time) {
        return day(time) + minute(time);
    }

    private String day(long time) {
        return format("yyyy D", time).equals(format("yyyy D", System.currentTimeMillis()))
                ? ""
                : format("d MMM ", time);
    }

    public String span(Span span) {
        String start = format("yyyy-MM-dd HH:mm:ss", span.from());
        if (!zoneName(span.from()).equals(zoneName(span.to()))) {
            start += " " + zoneName(span.from());
        }
        return start + " to "
                + (format("yyyy D", span.from()).equals(format("yyyy D", span.to()))
                        ? zonedClock(span.to())
                        : date(span.to()));
    }

    public String iso(long time) {
        return format("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", time);
    }

    /** The times in the span that are round multiples of the step, by the clock on the wall. */
    public LongStream ticks(Span span, long step) {
        long offset = 1000L
                * zone.getRules().getOffset(Instant.ofEpochMilli(span.to())).getTotalSeconds();
        return LongStream.iterate(
                Math.floorDiv(span.from() + offset, step) * step + step - offset,
                tick -> tick <= span.to(),
                tick -> tick + step);
    }

    public String tick(long time, long step) {
        if (step < 60_000) {
            return clock(time);
        }
        return format(step >= 86_400_000 || clock(time).equals("00:00:00") ? "d MMM" : "HH:mm", time);
    }

    private String format(String pattern, long time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                .withZone(zone)
                .format(Instant.ofEpochMilli(time));
    }

    public String clock(long time) {
        return format("HH:mm:ss", time);
    }

    public String minute(long time) {
        return format("HH:mm", time);
    }

    public String date(long time) {
        return format("yyyy-MM-dd HH:mm:ss zzz", time);
    }
}

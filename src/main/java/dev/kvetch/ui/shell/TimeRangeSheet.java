package dev.kvetch.ui.shell;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Span;
import dev.kvetch.ui.screen.connect.QuestionSheet;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.TimeSelection;
import java.time.ZoneId;
import javafx.scene.control.TextField;
import javafx.scene.layout.Region;

/** Asks for a range of time in words. */
final class TimeRangeSheet {
    private TimeRangeSheet() {}

    static Region of(ConsoleState console, Runnable close) {
        TextField field = new TextField();
        field.setPromptText("14:05 to 14:40");
        field.setAccessibleText("Time range");
        long last = console.connection()
                .recording()
                .get()
                .map(recording -> recording.span().to())
                .orElseGet(console.connection()::now);
        return new QuestionSheet(
                "Show a range of time",
                "Type “45 min” for the last 45 minutes, “14:05” for the time since then, or “2026-01-31 14:05 to 14:40”. Times are in "
                        + console.display().times().zoneName(last) + ".",
                field,
                "Show",
                text -> {
                    console.selection()
                            .time
                            .show(parse(text, last, console.display().times().zone()));
                    close.run();
                },
                close);
    }

    /** @throws ConfigException when it is no range, or one that cannot be shown */
    static Span parse(String text, long last, ZoneId zone) {
        String[] ends =
                text.strip().replaceFirst("(?i)^(last|since|from) +", "").split("(?i) +(?:to|-) +| *[–—] *", 2);
        long from = Quantities.moment(ends[0], last, zone);
        long to = last;
        if (ends.length > 1 && !ends[1].equalsIgnoreCase("now")) {
            // A time of day alone is the first such after the beginning.
            to = ends[1].matches("\\d\\d?:.*")
                    ? Quantities.comingMoment(ends[1], from, zone)
                    : Quantities.moment(ends[1], last, zone);
        }
        if (from >= Math.min(to, last)) {
            throw new ConfigException(
                    from >= last ? "the range begins after the newest data" : "the range ends before it begins");
        }
        if (Math.min(to, last) - from > TimeSelection.LONGEST.toMillis()) {
            throw new ConfigException("a range is at most " + TimeSelection.LONGEST.toDays() + " days long");
        }
        return new Span(from, Math.min(to, last));
    }
}

package dev.kvetch.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.model.metric.Span;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeRangeSheetTest {
    private static final long NOW = Instant.parse("2026-02-01T00:30:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource({
        "45 min, 2026-01-31T23:45:00Z, 2026-02-01T00:30:00Z",
        "Last 2h, 2026-01-31T22:30:00Z, 2026-02-01T00:30:00Z",
        "23:50 to 00:10, 2026-01-31T23:50:00Z, 2026-02-01T00:10:00Z",
        "2026-01-20 14:05 – 14:40, 2026-01-20T14:05:00Z, 2026-01-20T14:40:00Z",
        "3h to 2h, 2026-01-31T21:30:00Z, 2026-01-31T22:30:00Z"
    })
    void aRangeIsReadAsPeopleTypeIt(String typed, Instant from, Instant to) {
        assertThat(TimeRangeSheet.parse(typed, NOW, ZoneOffset.UTC))
                .isEqualTo(new Span(from.toEpochMilli(), to.toEpochMilli()));
    }

    @ParameterizedTest
    @CsvSource({"2h to 3h, ends before", "2026-03-01, after the newest", "2025-01-01, at most 31 days", "soon, soon"})
    void aMistakeIsNamed(String typed, String why) {
        assertThatThrownBy(() -> TimeRangeSheet.parse(typed, NOW, ZoneOffset.UTC))
                .hasMessageContaining(why);
    }
}

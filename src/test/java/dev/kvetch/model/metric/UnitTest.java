package dev.kvetch.model.metric;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitTest {
    @ParameterizedTest
    @CsvSource({
        "SECONDS, 0.0492, 49 ms",
        "SECONDS, 0.9999, 1 s",
        "SECONDS, 0.000012, 12 µs",
        "SECONDS, 19.4, 19 s",
        "RATIO, 0.997, 99.7%",
        "RATIO, 0.99999, 99.9%",
        "RATIO, 1, 100%",
        "RATIO, 0.0001, < 0.1%",
        "BYTES, 47244640256, 44 GiB",
        "TOKENS, 85760, 85.8k tok",
        "MONEY, 0.000123, $0.00012",
        "THROTTLE_BITS, 1, none",
        "THROTTLE_BITS, 36, 'power cap, too hot'"
    })
    void readsAsPeopleSayIt(Unit unit, double value, String text) {
        assertThat(unit.format(value)).isEqualTo(text);
    }
}

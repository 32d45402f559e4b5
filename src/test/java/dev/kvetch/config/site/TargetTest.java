package dev.kvetch.config.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.config.file.ConfigException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetTest {
    @ParameterizedTest
    @CsvSource({
        "gpu-3:8000, gpu-3:8000, http://gpu-3:8000/metrics, http://gpu-3:8000/",
        "HTTP://GPU-3:8000/, gpu-3:8000, http://gpu-3:8000/metrics, http://gpu-3:8000/",
        "gpu_3:8000/v1/, gpu_3:8000, http://gpu_3:8000/metrics, http://gpu_3:8000/",
        "gpu-3:8000/v1/chat/completions, gpu-3:8000, http://gpu-3:8000/metrics, http://gpu-3:8000/",
        "gpu-3:8000/v1/metrics, gpu-3:8000, http://gpu-3:8000/v1/metrics, http://gpu-3:8000/",
        "[::1]:8000, [::1]:8000, http://[::1]:8000/metrics, http://[::1]:8000/",
        "чат=https://gw/team-a/v1, чат, https://gw/team-a/metrics, https://gw/team-a/",
        "http://ops:hunter2@gw:81/metrics?key=k, gw:81, http://gw:81/metrics?key=k, http://gw:81/"
    })
    void isReadAsPeopleTypeIt(String typed, String name, String page, String base) {
        Target target = Target.parse(typed);
        assertThat(List.of(
                        target.name(),
                        target.page(),
                        target.address().orElseThrow().base().toString()))
                .containsExactly(name, page, base);
        assertThat(target.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "gpu-3, has no port",
        "gpu-3:99999, not an address",
        "ftp://x:1, only http and https",
        "a b:1, not an address",
        "'', not an address",
        "http://u:hunter2@x:port, not an address"
    })
    void aMistakeIsNamed(String typed, String complaint) {
        assertThatThrownBy(() -> Target.parse(typed))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint)
                .message()
                .doesNotContain("hunter2");
    }

    @Test
    void oneServerTypedTwiceCountsOnceAndOneNameForTwoIsRefused() {
        assertThat(Target.distinct(List.of(Target.parse("h:1"), Target.parse("http://h:1/metrics"))))
                .hasSize(1);
        assertThatThrownBy(() -> Target.distinct(List.of(Target.parse("a=h:1"), Target.parse("a=h:2"))))
                .hasMessageContaining("two targets are called \"a\"");
    }
}

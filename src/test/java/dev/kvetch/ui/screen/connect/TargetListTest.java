package dev.kvetch.ui.screen.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.config.site.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

class TargetListTest {
    @Test
    void takesAListHoweverItWasPasted() {
        assertThat(TargetList.parse(
                        "\uFEFF# east\r\n- \"h:1\", h:2;h:3\th:1\r\n\r\nchat east = https://gw/v1  # gateway",
                        List.of()))
                .extracting(Target::name)
                .containsExactly("h:1", "h:2", "h:3", "chat east");
    }

    @Test
    void namesTheLineThatIsWrong() {
        assertThatThrownBy(() -> TargetList.parse("h:1\n\nh", List.of()))
                .hasMessageStartingWith("Line 3: \"h\" has no port");
    }

    @Test
    void editingTheListLosesNothingThatItCannotShow() {
        List<Target> saved = SiteFile.read(Fixtures.resource("formats/site-v1.yaml"), Fixtures.PROFILES)
                .targets();
        assertThat(TargetList.parse(TargetList.text(saved), saved)).isEqualTo(saved);
    }

    @Test
    void aSelectorKeepsItsCommasQuotesAndPluses() {
        String selector = "job=\"vllm\", team!=\"10.0.0.1:80\",pod=~\"a\\\"b.+\"";
        List<Target> targets = TargetList.parse("east=prometheus+127.0.0.1:9090?selector=" + selector, List.of());
        assertThat(targets)
                .singleElement()
                .matches(target -> target.discovery().orElseThrow().selector().equals(selector));
        assertThat(TargetList.parse(TargetList.text(targets), List.of())).isEqualTo(targets);
    }
}

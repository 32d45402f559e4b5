package dev.kvetch.present.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Script;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class WebhookBodyTest {

    @Test
    void aNameFromOutsideCallsNobodyInAChat() {
        Script script = new Script();
        IntStream.range(0, 4).forEach(second -> script.after(1).fail("@channel <!here>"));

        String text = JsonMapper.shared()
                .readTree(IncidentJson.webhookBody(
                        "", script.snapshot().incidents().get(0)))
                .path("text")
                .asString();

        assertThat(text).contains("channel", "here").doesNotContain("@channel", "<!here>");
    }
}

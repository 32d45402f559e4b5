package dev.kvetch.capacity.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.config.site.PromptFile;
import dev.kvetch.model.result.ProbeSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PromptFileTest {
    private static final ProbeSpec BASE = new ProbeSpec(ProbeSpec.Api.CHAT, "m", "", 1, 50, Duration.ZERO);

    @TempDir
    Path folder;

    private PromptFile read(String text) throws IOException {
        return PromptFile.read(Files.writeString(folder.resolve("prompts.jsonl"), text));
    }

    @Test
    void sharedHeadsStayAndARepeatMissesTheCache() throws IOException {
        PromptFile file = read(
                "\uFEFF{\"Prompt\": \"You are kind. Apples?\", \"max_tokens\": 7}\r\n\r\n{\"messages\": [{\"role\": \"user\", \"content\": [{\"type\": \"text\", \"text\": \"You are kind. Pears?\"}]}]}\r\n");
        WorkloadRequests requests = new WorkloadRequests(file);
        List<ProbeSpec> sent =
                Stream.generate(() -> requests.next(BASE).spec()).limit(3).toList();
        assertThat(sent).extracting(ProbeSpec::maxTokens).containsExactly(7, 50, 7);
        assertThat(sent)
                .extracting(ProbeSpec::prompt)
                .doesNotHaveDuplicates()
                .allMatch(prompt -> prompt.matches("You are kind\\. (\\w+ ){4}(Apples|Pears)\\?"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"prompt\": | not valid JSON",
                "{\"question\": \"a\"} | needs a \"prompt\"",
                "{\"prompt\": \"a\", \"max_tokens\": 0} | max_tokens",
                "7 | needs a \"prompt\""
            })
    void aBadLineIsNamedByItsNumber(String line, String why) {
        assertThatThrownBy(() -> read("\"fine\"\n\n" + line)).hasMessageContainingAll("line 3", why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[\r\n%s,\r\n%s,\r\n%s\r\n]", "[%s,%s,%s]", "%s\n%s\n%s"})
    void ofShareGptOnlyTheHumanTurnsAreSent(String layout) throws IOException {
        String turn = "{\"from\": \"%s\", \"value\": \"%s\"}";
        String talk = "{\"conversations\": [%s]}";
        PromptFile file = read(layout.formatted(
                talk.formatted(String.join(
                        ",",
                        turn.formatted("human", "tides"),
                        turn.formatted("gpt", "answer"),
                        turn.formatted("Human", "why"))),
                talk.formatted(""),
                talk.formatted(turn.formatted("user", "sundials"))));

        assertThat(file.prompts()).extracting(PromptFile.Prompt::text).containsExactly("tides\n\nwhy", "sundials");
    }

    @Test
    void aWholeNumberMayHaveADecimalPoint() throws IOException {
        assertThat(read("{\"prompt\": \"a\", \"max_tokens\": 3.0}")
                        .prompts()
                        .get(0)
                        .maxTokens())
                .isEqualTo(3);
        assertThatThrownBy(() -> read("{\"prompt\": \"a\", \"max_tokens\": 3.5}"))
                .hasMessageContaining("whole number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n%s", "[%s, %s]", "[\n%s,\n%s\n]"})
    void theNanThatPythonWritesForAnEmptyCellSetsNoLimit(String layout) throws IOException {
        String text = layout.formatted(
                "{\"prompt\": \"a\", \"max_tokens\": NaN, \"score\": Infinity}",
                "{\"prompt\": \"b\", \"max_tokens\": 3.0}");

        assertThat(read(text).prompts())
                .extracting(PromptFile.Prompt::maxTokens)
                .containsExactly(0, 3);
    }
}

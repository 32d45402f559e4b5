package dev.kvetch.config.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.kvetch.model.result.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkloadFileTest {
    private static final String AZURE = """
            TIMESTAMP,ContextTokens,GeneratedTokens
            2023-11-16 18:17:03.9799600,4808,10
            2023-11-16 18:17:04.4799600,3180,8
            2023-11-16 18:17:06.9799600,110,27""";

    @TempDir
    Path folder;

    private Workload read(String text, WorkloadFile.Caps caps) throws IOException {
        return WorkloadFile.read(Files.writeString(folder.resolve("requests"), text), caps);
    }

    private PromptFile prompts(String text) throws IOException {
        return (PromptFile) read(text, WorkloadFile.Caps.NONE);
    }

    private RequestTrace trace(String text) throws IOException {
        return (RequestTrace) read(text, WorkloadFile.Caps.NONE);
    }

    static Stream<String> azureAsPeopleSaveIt() {
        return Stream.of(
                AZURE,
                "\uFEFF" + AZURE.replace("\n", "\r\n\r\n"),
                AZURE.toLowerCase(Locale.ROOT).replace(",", " ; "),
                "Monday's traffic\n\n" + AZURE.replace(",", "\t") + "\n\t\t\n",
                AZURE.replaceAll("[^,\n]+", "\"$0\""),
                AZURE.replace("9600,", "9600+00:00,"),
                AZURE.replace("4808", "4.808E+03"),
                "arrived_at,prompt_tokens,output_tokens\n13,110,27.0\n10,4808,10\n10.5,3180,8\n");
    }

    @ParameterizedTest
    @MethodSource("azureAsPeopleSaveIt")
    void aTraceReadsAlikeHoweverItWasSaved(String text) throws IOException {
        assertThat(trace(text).requests())
                .extracting(
                        request -> Math.round(1000 * request.at()),
                        RequestTrace.Arrival::promptTokens,
                        RequestTrace.Arrival::outputTokens)
                .containsExactly(tuple(0L, 4808, 10), tuple(500L, 3180, 8), tuple(3000L, 110, 27));
    }

    @Test
    void requestsThatShareATimeAreSpreadOverOneTickOfAGzippedTrace() throws IOException {
        Path file = folder.resolve("trace.jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            for (int time : new int[] {0, 0, 0, 3000, 6000, 6000, 60_000}) {
                out.write("{\"timestamp\": %d, \"input_length\": 1024, \"output_length\": 5, \"hash_ids\": [0, %d]}\n"
                        .formatted(time, time + 1)
                        .getBytes(UTF_8));
            }
        }

        RequestTrace trace = (RequestTrace) WorkloadFile.read(file, WorkloadFile.Caps.NONE);

        assertThat(trace.requests())
                .extracting(RequestTrace.Arrival::at)
                .containsExactly(0.0, 1.0, 2.0, 3.0, 6.0, 7.5, 60.0);
        assertThat(trace.describe())
                .isEqualTo(
                        "7 requests from trace.jsonl.gz (70 s at 0.1 /s), a mean of 1024 tokens in (64% shared) and 5 out");
    }

    @Test
    void blockIdsMayHaveADecimalPoint() throws IOException {
        assertThat(trace("{\"input_length\": 9.0, \"output_length\": 1, \"hash_ids\": [4.0, 5]}")
                        .requests()
                        .get(0)
                        .blocks())
                .containsExactly(4L, 5L);
    }

    @Test
    void whatIsCutOrLeftOutOfATraceIsSaid() throws IOException {
        assertThat(read(
                                AZURE.replace("Tokens\n", "Tokens,Region\n") + ",west\n2023-11-16 18:17:09,50,0",
                                new WorkloadFile.Caps(
                                        OptionalInt.of(20),
                                        OptionalInt.of(1000),
                                        Duration.ofMillis(400),
                                        OptionalInt.empty()))
                        .describe())
                .endsWith(
                        "a mean of 555 tokens in (0% shared) and 14 out; skipped: its first 400 ms; 1 prompt cut to 1000 tokens; 1 answer cut to 20 tokens; "
                                + "left out: 1 request with a length of 0; not sent: region");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "01/02/2024 10:00,5,5 | is not a time",
                ",5,5 | needs a timestamp",
                "7,many,5 | contexttokens",
                "7,5 | the answer's length",
                "7,1,234,5 | more cells"
            })
    void aBadRowIsNamedByItsLine(String row, String why) {
        assertThatThrownBy(() -> trace(AZURE + "\n\n" + row)).hasMessageContainingAll("line 6", why);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"prompt\": | not valid JSON",
                "{\"question\": \"a\"} | needs a \"prompt\"",
                "{\"prompt\": \"a\", \"max_tokens\": 0} | max_tokens",
                "{\"prompt\": \"a\", \"max_tokens\": 3.5} | whole number",
                "{\"prompt\": \"a\", \"n\": 4} | several answers",
                "{\"system\": \"a\"} | needs a \"prompt\"",
                "7 | needs a \"prompt\""
            })
    void aBadLineIsNamedByItsNumber(String line, String why) {
        assertThatThrownBy(() -> prompts("\"fine\"\n\n" + line)).hasMessageContainingAll("line 3", why);
    }

    @Test
    void aLinesFieldsAreEitherSentOrNamedAsNotSent() throws IOException {
        PromptFile file = prompts("""
                {"custom_id": "a", "body": {"Messages": [{"Role": "System", "content": "Be kind."}, {"role": "user", "content": "Why?", "name": "ann"}], "Temperature": 0.2, "stream": false, "model": "lora"}}""");

        assertThat(file.prompts())
                .containsExactly(new PromptFile.Prompt(
                        1,
                        List.of(new PromptFile.Turn(
                                List.of(
                                        new Message("system", "Be kind.", ""),
                                        new Message("user", "Why?", "{\"name\":\"ann\"}")),
                                128)),
                        "lora",
                        new BodyFields("{\"temperature\":0.2}")));
        assertThat(file.describe()).endsWith("with the lines' own temperature; not sent: custom_id, stream");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[\r\n%s,\r\n%s,\r\n%s\r\n]", "[%s,%s,%s]", "%s\n%s\n%s"})
    void aConversationsAnswersGiveTheLengthsOfItsTurns(String layout) throws IOException {
        String turn = "{\"from\": \"%s\", \"value\": \"%s\"}";
        String talk = "{\"conversations\": [%s]}";
        PromptFile file = prompts(layout.formatted(
                talk.formatted(String.join(
                        ",",
                        turn.formatted("human", "tides"),
                        turn.formatted("gpt", "moon".repeat(30)),
                        turn.formatted("Human", "why"))),
                talk.formatted(""),
                talk.formatted(turn.formatted("user", "sundials"))));

        assertThat(file.prompts())
                .extracting(PromptFile.Prompt::turns)
                .containsExactly(
                        List.of(
                                new PromptFile.Turn(List.of(Message.user("tides")), 30),
                                new PromptFile.Turn(List.of(Message.user("why")), 128)),
                        List.of(new PromptFile.Turn(List.of(Message.user("sundials")), 128)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s\n%s", "[%s, %s]", "[\n%s,\n%s\n]"})
    void theNanThatPythonWritesForAnEmptyCellSetsNothing(String layout) throws IOException {
        String text = layout.formatted(
                "{\"prompt\": \"a\", \"max_tokens\": NaN, \"score\": Infinity}",
                "{\"prompt\": \"b\", \"max_tokens\": 3.0}");

        assertThat(prompts(text).prompts())
                .extracting(prompt -> prompt.turns().get(0).maxTokens(), PromptFile.Prompt::fields)
                .containsExactly(tuple(128, BodyFields.NONE), tuple(3, BodyFields.NONE));
    }

    /** The counts and means are those that their publishers' files give by plain arithmetic. */
    @ParameterizedTest
    @EnabledIfSystemProperty(named = "kvetch.shared", matches = ".+")
    @CsvSource({
        "azure-2023-conv.csv, 19366, 1155, 211",
        "azure-2023-code.csv, 8819, 2048, 28",
        "mooncake-conversation.jsonl.gz, 12031, 12035, 343"
    })
    void publishedTracesAreReadWhole(String name, int count, int prompt, int output) {
        RequestTrace trace = (RequestTrace) WorkloadFile.read(
                Path.of(System.getProperty("kvetch.shared"), "samples/workloads", name), WorkloadFile.Caps.NONE);

        assertThat(trace.describe())
                .startsWith(count + " requests")
                .contains("a mean of " + prompt + " tokens in")
                .endsWith(" " + output + " out");
        assertThat(trace.period() / 60).isBetween(56.0, 60.0);
        assertThat(trace.requests().stream()
                        .map(RequestTrace.Arrival::at)
                        .distinct()
                        .count())
                .isEqualTo(count);
    }
}

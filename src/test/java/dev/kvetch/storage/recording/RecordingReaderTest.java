package dev.kvetch.storage.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.Mutations;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Aliases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingReaderTest {
    private static final Path FIXTURE = Fixtures.resource("formats/recording-v1.jsonl");
    private static final Path EVERY_KIND = Fixtures.resource("formats/recording-v1-every-kind.jsonl");

    @TempDir
    Path folder;

    private final List<Scrape> scrapes = new ArrayList<>();

    private List<String> read(byte[] content) throws IOException {
        return RecordingReader.read(Files.write(folder.resolve("r.jsonl"), content), entry -> {
            if (entry instanceof Scrape scrape) {
                scrapes.add(scrape);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aRecordingOfVersion1OpensHoweverItWasSaved(String charset) throws IOException {
        assertThat(read(("\uFEFF"
                                + Fixtures.text(FIXTURE)
                                        .replace("\n", "\r\n\r\n")
                                        .replace("\"source\"", "\"Source\""))
                        .getBytes(charset)))
                .isEmpty();
        assertThat(scrapes)
                .extracting(scrape -> scrape.getClass().getSimpleName() + " " + scrape.source() + " " + scrape.time())
                .containsExactly("Body a 1800000000000", "Failure 模型 1800000001000");
    }

    private String copied(Path recording) throws IOException {
        Path copy = folder.resolve("copy.jsonl");
        try (RecordingWriter writer = new RecordingWriter(copy)) {
            assertThat(RecordingReader.read(recording, writer::write)).isEmpty();
        }
        return Files.readString(copy);
    }

    @Test
    void recordingsOfVersion1AreWrittenAgainByteForByte() throws IOException {
        assertThat(copied(EVERY_KIND)).isEqualToNormalizingNewlines(Fixtures.text(EVERY_KIND));
        Path export = Fixtures.resource("formats/export-v1.jsonl.gz");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(export))) {
            assertThat(copied(export).lines())
                    .containsExactlyElementsOf(
                            new String(in.readAllBytes(), UTF_8).lines().toList());
        }
    }

    @Test
    void unknownSignalsCausesFieldsAndKindsArePassedOver() throws IOException {
        String later = Fixtures.text(EVERY_KIND)
                .replace("\"values\":{", "\"later\":[1],\"values\":{\"later\":1,")
                .replace("\"recorded\":{", "\"recorded\":{\"later\":\"step\",")
                .replace("\"remedies\":{", "\"remedies\":{\"later\":\"Wait.\",")
                .replace("{\"t\":", "{\"t\":1,\"kind\":\"later\",\"frame\":3}\n{\"later\":{},\"t\":");
        assertThat(copied(Files.writeString(folder.resolve("later.jsonl"), later)))
                .isEqualToNormalizingNewlines(Fixtures.text(EVERY_KIND));
    }

    @Test
    void aFileThatWasCutOffIsReadUpToTheCut() throws IOException {
        byte[] whole = Files.readAllBytes(Fixtures.resource("traces/vllm-03.jsonl.gz"));
        assertThat(read(Arrays.copyOf(whole, whole.length / 2)))
                .singleElement()
                .asString()
                .contains("cut off");
        assertThat(scrapes).hasSizeBetween(35, 60);
    }

    @Test
    void aDamagedLineIsSkippedAndNamed() throws IOException {
        assertThat(read(("{oops\n" + Fixtures.text(FIXTURE)).getBytes(UTF_8)))
                .singleElement()
                .asString()
                .contains("1 damaged line (line 1 is not valid JSON)");
        assertThat(scrapes).hasSize(2);
    }

    @Test
    void aLineThatIsOutOfOrderIsNamedAndNotTakenForARestart() throws IOException {
        assertThat(read((Fixtures.text(FIXTURE) + "{\"t\":5,\"source\":\"a\",\"body\":\"\"}").getBytes(UTF_8)))
                .singleElement()
                .asString()
                .contains("line 5 is earlier");
        assertThat(scrapes).hasSize(2);
    }

    @Test
    void whatIsNoRecordingOrANewerOneIsRefused() {
        assertThatThrownBy(() -> read("vllm:num_requests_running 1\n".getBytes(UTF_8)))
                .hasMessageContaining("holds no scrape");
        assertThatThrownBy(() -> read("{\"t\":0,\"kind\":\"header\",\"version\":2}".getBytes(UTF_8)))
                .hasMessageContaining("needs a newer Kvetch");
    }

    @Test
    void damageNeverThrowsAnythingUnchecked() throws IOException {
        Random random = new Random(5);
        byte[] original = Files.readAllBytes(FIXTURE);
        for (int round = 0; round < 2000; round++) {
            try {
                read(Mutations.of(original, random));
            } catch (IOException refused) {
                assertThat(refused).hasMessageContaining("r.jsonl");
            }
        }
        assertThat(scrapes).isNotEmpty();
    }

    @Test
    void aChangeKeepsItsReplicasUnderTheirNeutralNames(@TempDir Path scratch) throws IOException {
        Path file = scratch.resolve("changes.jsonl");
        Event scaled = new Event(1000, "k8s", Event.Kind.SCALING, "It grew");
        try (RecordingWriter writer =
                new RecordingWriter(Files.newOutputStream(file), false, new Aliases(Map.of("chat-0", "target-1")))) {
            writer.write(new Scrape.Body(1000, "a", 0, new byte[0]));
            writer.write(new Input.Marked(scaled));
            writer.write(new Input.Marked(scaled.concerning(List.of("chat-0"))));
        }
        List<Input> read = new ArrayList<>();
        RecordingReader.read(file, read::add);

        assertThat(read)
                .containsSubsequence(
                        new Input.Marked(scaled), new Input.Marked(scaled.concerning(List.of("target-1"))));
    }
}

package dev.kvetch.ingest.exposition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class ParserPropertiesTest {
    @Property(seed = "1", tries = 2000)
    void whatIsWrittenIsReadBack(@ForAll @StringLength(min = 1) String label, @ForAll double value) throws Exception {
        String text = new String(label.getBytes(UTF_8), UTF_8);
        Samples samples = ExpositionParserTest.parse(
                "a{b=\"" + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"} " + value);
        assertThat(samples.series().get(0).label("b")).isEqualTo(text);
        assertThat(samples.values()[0]).isEqualTo(value);
    }

    @Property(seed = "2", tries = 3000)
    void everyLineIsReadOrCountedAndMemoryChangesNothing(
            @ForAll @Chars({'a', '1', '.', '{', '}', '"', '=', ',', ' ', '\n', '\\', '#', 'e', '-'}) String earlier,
            @ForAll @Chars({'a', '1', '.', '{', '}', '"', '=', ',', ' ', '\n', '\\', '#', 'e', '-'}) String text)
            throws Exception {
        ExpositionParser used = new ExpositionParser(name -> true);
        used.parse(earlier.getBytes(UTF_8));
        Samples samples = used.parse(text.getBytes(UTF_8));
        assertThat(samples.malformed() + samples.wellFormed())
                .isEqualTo(text.lines()
                        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
                        .count());
        assertThat(samples.series()).isEqualTo(ExpositionParserTest.parse(text).series());
    }
}

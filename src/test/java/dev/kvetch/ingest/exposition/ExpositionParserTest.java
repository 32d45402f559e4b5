package dev.kvetch.ingest.exposition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ExpositionParserTest {
    static Samples parse(String text) throws TooManySeriesException {
        return new ExpositionParser(name -> true).parse(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a 1                                    | 1
            a 1.00074e+06                          | 1000740
            a 1.7e+011                             | 170000000000
            a -0.25                                | -0.25
            a inf                                  | Infinity
            a -Inf                                 | -Infinity
            a NaN                                  | NaN
            a 0.1 1700000000000                    | 0.1
            a{b="c",} 2                            | 2
            a { b = "}#" }   3 # {trace="x"} 1     | 3
            a{b="c"}4                              | 4
            {"a",b="c"} 5                          | 5
            """)
    void readsTheValue(String line, double value) throws Exception {
        Samples samples = parse(line);
        assertThat(samples.series()).extracting(Series::name).containsExactly("a");
        assertThat(Double.valueOf(samples.values()[0])).isEqualTo(Double.valueOf(value));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a",
                "a{b=c} 1",
                "a{b=\"c} 1",
                "a 1f",
                "a 0x10",
                "a ERROR - FAILED TO CONVERT",
                "9a 1",
                "a 1 2 3",
                "<html>",
                "{} 1"
            })
    void skipsAndCountsAMalformedLine(String line) throws Exception {
        Samples samples = parse("x 1\n" + line + "\ny 2\n");
        assertThat(samples.malformed()).isEqualTo(1);
        assertThat(samples.series()).extracting(Series::name).containsExactly("x", "y");
    }

    @Test
    void foldsNamesAndUnescapesValues() throws Exception {
        assertThat(parse("\uFEFF# HELP x\r\n\r\nVllm:X{UUID=\"a\\\"b\\\\c\\nd 模型\",pod=\"\"} 1\r\n")
                        .series())
                .containsExactly(new Series("vllm_x", Map.of("uuid", "a\"b\\c\nd 模型"), "Vllm:X"));
    }

    @Test
    void keepsItsSeriesWhileTheyStayTheSame() throws Exception {
        ExpositionParser parser = new ExpositionParser(name -> !name.equals("skipped"));
        Samples first = parser.parse("a 1\nskipped 5\nb 2\n".getBytes(UTF_8));
        Samples second = parser.parse("a 3\nskipped 6\nb 4\n".getBytes(UTF_8));
        Samples third = parser.parse("ab 7\nb 8\n".getBytes(UTF_8));
        assertThat(second.series()).isSameAs(first.series()).hasSize(2);
        assertThat(second.values()[1]).isEqualTo(4);
        assertThat(third.series()).extracting(Series::name).containsExactly("ab", "b");
    }

    @Test
    void refusesMoreSeriesThanItsLimit() {
        assertThatThrownBy(() -> parse("a 1\n".repeat(ExpositionParser.MAX_SERIES + 1)))
                .hasMessageContaining("200,000");
    }

    @Test
    void readsEveryValidOpenMetricsCaseAndSurvivesTheRest() throws Exception {
        int valid = 0;
        for (String line : Files.readAllLines(Fixtures.shared("samples/formats/openmetrics-parser-cases.jsonl"))) {
            JsonNode example = JsonMapper.shared().readTree(line);
            String input = example.path("input").asString();
            Samples samples = parse(input);
            if (example.path("shouldParse").asBoolean()) {
                valid++;
                assertThat(samples.malformed())
                        .as(example.path("name").asString())
                        .isZero();
                assertThat(samples.wellFormed())
                        .as(example.path("name").asString())
                        .isEqualTo(Arrays.stream(input.split("\n", -1))
                                .filter(one -> !one.isEmpty() && !one.startsWith("#"))
                                .count());
            }
        }
        assertThat(valid).isEqualTo(44);
    }
}

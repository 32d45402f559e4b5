package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every tuned number is in the package {@code threshold}, with a name, a unit and a reason. */
class ThresholdsTest {
    private static final Path SOURCE = Path.of("src/main/java/dev/kvetch/diagnosis");
    private static final Pattern NOT_CODE = Pattern.compile("(?s)/\\*.*?\\*/|//[^\\n]*|\"(\\\\.|[^\"\\\\])*\"");
    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.])\\d[\\d_]*(\\.\\d+)?(e-?\\d+)?");
    /** 1000 turns seconds into milliseconds. */
    private static final Set<Double> UNTUNED = Set.of(0.0, 1.0, 1000.0);

    private static final Pattern CONSTANT =
            Pattern.compile("(?s)(?:/\\*\\*((?:(?!\\*/).)*)\\*/\\s*)?public static final \\w+ (\\w+) =");
    private static final String UNIT =
            ".*_(MILLIS|SECONDS?|FACTOR|SHARE|QUANTILE|SIGMAS|LOG|WEIGHT|SCORE|COUNT|REQUESTS|TOKENS|GAPS|SCRAPES|BLOCKS|COPIES|REPLICAS|TARGETS)";

    private static List<Path> files(boolean thresholds) throws IOException {
        try (Stream<Path> all = Files.walk(SOURCE)) {
            return all.filter(file -> file.toString().endsWith(".java")
                            && file.getParent().endsWith("threshold") == thresholds)
                    .toList();
        }
    }

    @Test
    void noOtherNumberIsLeftInTheCode() throws IOException {
        // The numbers of Statistics are those of its formulas.
        assertThat(files(false))
                .filteredOn(file -> !file.endsWith("Statistics.java"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(NUMBER.matcher(
                                        NOT_CODE.matcher(Fixtures.text(file)).replaceAll(""))
                                .results()
                                .map(number -> Double.valueOf(number.group().replace("_", ""))))
                        .isSubsetOf(UNTUNED));
    }

    @Test
    void eachHasAUnitAndAReasonAndIsUsed() throws IOException {
        String code = files(false).stream().map(Fixtures::text).collect(Collectors.joining());
        assertThat(files(true).stream()
                        .flatMap(file -> CONSTANT.matcher(Fixtures.text(file)).results()))
                .isNotEmpty()
                .allSatisfy(constant -> {
                    String name = constant.group(2);
                    assertThat(name).matches(UNIT);
                    assertThat(constant.group(1)).as("the reason for " + name).isNotBlank();
                    assertThat(code.contains("." + name)).as(name + " is used").isTrue();
                });
    }
}

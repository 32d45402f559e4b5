package dev.kvetch.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates the tables of causes and KPIs in docs/glossary.md. {@code -Dkvetch.rewrite=true} writes them there. */
class GlossaryTest {
    private static final Path DOC = Path.of("docs/glossary.md");

    @Test
    void theGlossaryExplainsEveryCauseAndKpi() throws IOException {
        String tables = "## Causes\n\n| Cause | Id | Meaning | How to tell |\n|---|---|---|---|\n"
                + Stream.of(Cause.values())
                        .map(cause -> row(cause.label(), "`" + cause.id() + "`", cause.meaning(), cause.sign()))
                        .collect(joining())
                + "\n## KPIs\n\n| Group | KPI | Id | Meaning |\n|---|---|---|---|\n"
                + Stream.of(Kpi.values())
                        .map(kpi -> row(kpi.group().label(), name(kpi), "`" + kpi.id() + "`", kpi.meaning()))
                        .collect(joining());
        String generated = "<!-- generated -->\n" + tables + "<!-- end -->";
        if (Boolean.getBoolean("kvetch.rewrite")) {
            Files.writeString(
                    DOC,
                    Files.readString(DOC)
                            .replaceFirst("(?s)<!-- generated -->.*<!-- end -->", Matcher.quoteReplacement(generated)));
        }
        assertThat(Files.readString(DOC))
                .as("run: mvn test -Dtest=GlossaryTest -Dkvetch.rewrite=true")
                .contains(generated);
    }

    private static String name(Kpi kpi) {
        return kpi.shortLabel().equals(kpi.label()) ? kpi.label() : kpi.label() + " (" + kpi.shortLabel() + ")";
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}

package dev.kvetch.ingest.frames;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.profile.Mapping;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.model.kpi.Formula;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.present.document.InspectionText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates the tables in docs/engines.md from the profiles. {@code -Dkvetch.rewrite=true} writes them there. */
class EngineTableTest {
    private static final Path DOC = Path.of("docs/engines.md");

    @Test
    void theDocSaysWhatTheProfilesDo() throws IOException {
        List<Profile> engines = Fixtures.PROFILES.engines().stream()
                .sorted(Comparator.comparing(Profile::id))
                .toList();
        String tables = table(
                        engines.stream()
                                .filter(profile -> !profile.signals().isEmpty())
                                .toList(),
                        InspectionText.ofEngines())
                + "\n" + table(Fixtures.PROFILES.gpus(), Kpi.in(Kpi.Group.GPU))
                + "\n| Profile | Engine id | Checked against |\n|---|---|---|\n"
                + Stream.concat(engines.stream(), Fixtures.PROFILES.gpus().stream())
                        .map(profile -> "| " + profile.name() + " | "
                                + (engines.contains(profile) ? "`" + profile.engine() + "`" : "") + " | "
                                + (profile.testedOn().isEmpty() ? "**no real capture**" : profile.testedOn()) + " |\n")
                        .collect(joining());
        String doc = Files.readString(DOC);
        String fresh = doc.replaceFirst(
                "(?s)(<!-- generated -->\n).*(<!-- end -->)", "$1" + Matcher.quoteReplacement(tables) + "$2");
        if (Boolean.getBoolean("kvetch.rewrite")) {
            Files.writeString(DOC, fresh);
        }
        assertThat(Files.readString(DOC))
                .as("run: mvn test -Dtest=EngineTableTest -Dkvetch.rewrite=true")
                .contains(tables);
    }

    private static String table(List<Profile> profiles, List<Kpi> kpis) {
        return profiles.stream().map(Profile::name).collect(joining(" | ", "| KPI | ", " |\n"))
                + "|---".repeat(profiles.size() + 1) + "|\n"
                + kpis.stream()
                        .map(kpi -> profiles.stream()
                                .map(profile -> cell(profile, kpi))
                                .collect(joining(" | ", "| `" + kpi.id() + "` | ", " |\n")))
                        .collect(joining());
    }

    private static String cell(Profile profile, Kpi kpi) {
        for (Formula formula : kpi.formulas()) {
            List<Signal> inputs =
                    formula.inputs().stream().filter(Signal::mappable).toList();
            if (inputs.stream().noneMatch(input -> profile.mappings(input).isEmpty())) {
                Mapping best = profile.mappings(inputs.get(0)).get(0);
                boolean meanOnly = formula.shape() == Formula.Shape.MEAN
                        || (formula.shape() == Formula.Shape.DISTRIBUTION
                                && best.source() instanceof Mapping.SumAndCount);
                return (formula.derived() || best.estimated() ? "≈" : "yes")
                        + (meanOnly ? " mean" : "")
                        + (!formula.derived() && best.recorded().equals(Optional.of(Recorded.FINISH)) ? " (late)" : "");
            }
        }
        return "–";
    }
}

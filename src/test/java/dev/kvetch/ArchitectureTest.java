package dev.kvetch;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.kvetch.profile.Mapping;
import dev.kvetch.profile.Profile;
import dev.kvetch.profile.Profiles;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the table in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.kvetch");

    @ParameterizedTest
    @CsvSource({
        "model,",
        "exposition, model",
        "codec, model",
        "history, model codec",
        "profile, model",
        "net, model profile",
        "source, model codec net exposition profile",
        "kpi, model exposition profile",
        "diagnosis, model profile",
        "probe, model net profile",
        "monitor, model exposition profile net source kpi diagnosis probe codec history report",
        "capacity, model source monitor probe profile report",
        "report, model",
        "sim, profile",
        "training, model sim source monitor profile",
        "ui, model monitor capacity training sim report profile"
    })
    void eachPackageImportsOnlyWhatItMay(String name, String allowed) {
        String[] forbidden = packages()
                .filter(other -> !other.equals(name) && !(" " + allowed + " ").contains(" " + other + " "))
                .map(other -> "dev.kvetch." + other + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.kvetch." + name + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(CODE);
    }

    @Test
    void everyPackageIsInTheTable() {
        assertThat(packages())
                .containsExactlyInAnyOrder(
                        "model",
                        "codec",
                        "history",
                        "exposition",
                        "profile",
                        "net",
                        "source",
                        "kpi",
                        "diagnosis",
                        "probe",
                        "monitor",
                        "capacity",
                        "report",
                        "sim",
                        "training",
                        "ui",
                        "cli");
    }

    @Test
    void thereAreNoCycles() {
        slices().matching("dev.kvetch.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void onlyTheUiKnowsJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.kvetch.ui..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(CODE);
    }

    @Test
    void theModelNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.kvetch.model")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.kvetch.model", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void theSimulatorSeesNoEngineMapping() {
        noClasses()
                .that()
                .resideInAPackage("dev.kvetch.sim")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Profile.class, Profiles.class, Mapping.class)
                .check(CODE);
    }

    @Test
    void whatIsPureReadsNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.kvetch.kpi", "dev.kvetch.diagnosis", "dev.kvetch.exposition")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CODE);
    }

    @Test
    void noStaticIsMutable() {
        fields().that().areStatic().should().beFinal().check(CODE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CODE.stream().map(type -> type.getPackage()).distinct())
                .allMatch(one -> one.isAnnotatedWith(NullMarked.class));
    }

    private static Stream<String> packages() {
        return CODE.stream()
                .map(type -> type.getPackageName().split("\\.", -1)[2])
                .distinct();
    }
}

package dev.kvetch;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.kvetch.cli.Main;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the rules of docs/architecture.md. None has an exemption. */
class ArchitectureTest {
    private static final String BASE = "dev.kvetch.";
    private static final JavaClasses CODE = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    /** A package, its sub-packages in the order in which they may import each other, and what else it may import. */
    private static final String TABLE = """
            model     | text metric kpi topology cause observation result capacity incident status |
            config    | file profile workload site                                        | model
            net       |                                                                   | model config
            ingest    | input exposition scrape discovery prometheus frames deployment    | model config net
            probe     |                                                                   | model config net
            capacity  | sweep predict review                                              | model config probe
            diagnosis | threshold baseline feature symptom rule verify episode correlate forecast triage | model config capacity.predict
            storage   | format history recording state                                    | model config ingest.input
            runtime   | alert series pipeline query feed run                              | model config net ingest probe capacity diagnosis storage
            present   | wording view json document                                        | model config
            service   | export paging api server client                                   | model config net storage runtime present
            sim       |                                                                   | config.file
            training  | fleet lesson drill result                                         | model config ingest.input storage.recording runtime present sim
            ui        | theme widget map state screen shell                                   | model config runtime present service training sim
            """;

    private static final List<String> PURE = List.of(
            "model",
            "ingest.exposition",
            "ingest.frames",
            "ingest.deployment",
            "capacity.predict",
            "capacity.review",
            "diagnosis",
            "runtime.alert",
            "runtime.series",
            "runtime.pipeline");

    record Row(String name, List<String> parts, List<String> allowed) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Row> table() {
        return TABLE.lines()
                .map(line -> line.split("\\|", -1))
                .map(cells -> new Row(cells[0].strip(), words(cells[1]), words(cells[2])));
    }

    private static List<String> words(String cell) {
        return Stream.of(cell.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
    }

    private static DescribedPredicate<JavaClass> in(Stream<String> packages) {
        return JavaClass.Predicates.resideInAnyPackage(
                packages.map(name -> BASE + name + "..").toArray(String[]::new));
    }

    private static DescribedPredicate<JavaClass> in(String... packages) {
        return in(Stream.of(packages));
    }

    @ParameterizedTest
    @MethodSource("table")
    void eachPackageImportsOnlyWhatItMay(Row row) {
        noClasses()
                .that(in(row.name()))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.kvetch..")
                        .and(DescribedPredicate.not(in(Stream.concat(Stream.of(row.name()), row.allowed().stream())))))
                .check(CODE);
    }

    @ParameterizedTest
    @MethodSource("table")
    void aSubPackageImportsOnlyThoseBeforeIt(Row row) {
        for (int i = 0; i < row.parts().size(); i++) {
            DescribedPredicate<JavaClass> earlier =
                    in(row.parts().stream().limit(i + 1).map(part -> row.name() + "." + part));
            noClasses()
                    .that(in(row.name() + "." + row.parts().get(i)))
                    .should()
                    .dependOnClassesThat(in(row.name()).and(DescribedPredicate.not(earlier)))
                    .check(CODE);
        }
    }

    @Test
    void everyPackageIsInTheTable() {
        List<String> listed = table().flatMap(row -> Stream.concat(
                        Stream.of(row.name()), row.parts().stream().map(part -> row.name() + "." + part)))
                .toList();
        assertThat(CODE.stream()
                        .map(type -> type.getPackageName()
                                .substring(BASE.length())
                                .replaceFirst("^ui\\.screen\\..*", "ui.screen"))
                        .distinct())
                .filteredOn(name -> !name.equals("cli"))
                .isSubsetOf(listed);
    }

    @Test
    void thereAreNoCycles() {
        slices().matching("dev.kvetch.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void onlyTheUiKnowsJavaFx() {
        noClasses()
                .that(DescribedPredicate.not(in("ui")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(CODE);
    }

    @Test
    void theModelNeedsOnlyTheJdk() {
        classes()
                .that(in("model"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.kvetch.model..", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void whatIsPureReadsNoClockStartsNoThreadAndDoesNoIo() {
        noClasses()
                .that(in(PURE.stream()))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(
                                "java.net..",
                                "java.nio.file..",
                                "java.nio.channels..",
                                "java.sql..",
                                "okhttp3..",
                                "org.slf4j..")
                        .or(JavaClass.Predicates.belongToAnyOf(
                                File.class,
                                FileInputStream.class,
                                FileOutputStream.class,
                                PrintWriter.class,
                                Thread.class,
                                Executor.class,
                                Executors.class,
                                CompletableFuture.class,
                                InstantSource.class,
                                Clock.class,
                                Random.class,
                                ThreadLocalRandom.class)))
                .orShould()
                .accessTargetWhere(
                        accessTo(
                                "java\\.lang\\.System\\.(currentTimeMillis|nanoTime|out|err|getenv|getProperty)|java\\.time\\.\\w+\\.now|.*\\.parallel(Stream)?"))
                .check(CODE);
    }

    @Test
    void noRuleDependsOnAnotherRule() {
        List<JavaClass> rules = CODE.stream()
                .filter(type -> type.getAllRawSuperclasses().contains(CODE.get(BASE + "diagnosis.rule.Rule")))
                .toList();
        assertThat(rules).hasSizeGreaterThan(10);
        for (JavaClass rule : rules) {
            assertThat(CODE.stream()
                            .filter(type -> outermost(type).equals(rule))
                            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                            .map(dependency -> outermost(dependency.getTargetClass()))
                            .filter(target -> !target.equals(rule)))
                    .as(rule.getSimpleName())
                    .doesNotContainAnyElementsOf(rules);
        }
    }

    /** Whatever Jackson writes or reads is a record with a named property for each field, and none of a model's type. */
    @Test
    void noModelTypeIsHandedToJackson() {
        List<JavaClass> records = CODE.stream()
                .filter(type -> type.getFields().stream().anyMatch(field -> field.isAnnotatedWith(JsonProperty.class)))
                .toList();
        assertThat(records).hasSizeGreaterThan(30).allMatch(in("storage.format", "present.json", "service.api"));
        assertThat(records.stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> !field.getModifiers().contains(JavaModifier.STATIC)))
                .allSatisfy(field -> assertThat(field.getType().getAllInvolvedRawTypes())
                        .as(field.getFullName())
                        .noneMatch(in("model", "config")))
                .allMatch(field -> field.isAnnotatedWith(JsonProperty.class)
                        || field.isAnnotatedWith(JsonUnwrapped.class)
                        || field.isAnnotatedWith(JsonAnyGetter.class));
        noClasses()
                .that(DescribedPredicate.not(in("storage", "present.json", "service.api")))
                .should()
                .accessTargetWhere(
                        accessTo(
                                "tools\\.jackson\\..*\\.(writeValue\\w*|valueToTree|readValue|treeToValue|convertValue|putPOJO)"))
                .check(CODE);
    }

    @Test
    void noStaticIsMutable() {
        fields().that().areStatic().should().beFinal().check(CODE);
    }

    @Test
    void nothingChangesADefaultOfTheJvmOnceItRuns() {
        noClasses()
                .should()
                .accessTargetWhere(accessTo("java\\..*\\.setDefault"))
                .check(CODE);
        noClasses()
                .that()
                .doNotBelongToAnyOf(Main.class)
                .should()
                .accessTargetWhere(accessTo("java\\.lang\\.System\\.(setProperty|setOut|setIn)"))
                .check(CODE);
    }

    @Test
    void aViewModelKnowsNoControl() {
        noClasses()
                .that(DescribedPredicate.<JavaClass>describe("are view-models", ArchitectureTest::isViewModel))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx.scene..", "javafx.stage..")
                .check(CODE);
    }

    @Test
    void aScreenReachesDataOnlyThroughAFeedAndOnlyFromItsViewModel() {
        noClasses()
                .that(in("ui.screen", "ui.widget"))
                .should()
                .dependOnClassesThat(in("runtime").and(DescribedPredicate.not(in("runtime.feed"))))
                .check(CODE);
        noClasses()
                .that(in("ui.screen")
                        .and(DescribedPredicate.describe("are no view-models", type -> !isViewModel(type))))
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Connection.class, ConsoleState.class, Feed.class, Jobs.class)
                .check(CODE);
    }

    @Test
    void noScreenImportsAnother() {
        slices().matching("dev.kvetch.ui.screen.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CODE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CODE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(one -> one.isAnnotatedWith(NullMarked.class));
    }

    private static DescribedPredicate<JavaAccess<?>> accessTo(String pattern) {
        Pattern names = Pattern.compile(pattern);
        return DescribedPredicate.describe(
                pattern,
                access -> names.matcher(access.getTargetOwner().getName() + "." + access.getName())
                        .matches());
    }

    private static boolean isViewModel(JavaClass type) {
        return outermost(type).getSimpleName().endsWith("ViewModel");
    }

    private static JavaClass outermost(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::outermost).orElse(type);
    }
}

package dev.kvetch;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the rules of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.kvetch");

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
                .resideInAPackage("dev.kvetch.model..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.kvetch.model..", "java..", "org.jspecify..")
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
}

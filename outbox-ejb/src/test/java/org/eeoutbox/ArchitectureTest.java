package org.eeoutbox;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use only those before it. The root package, the API, comes first. */
    private static final List<String> ORDER = Stream.of(
                    "",
                    ".rules",
                    ".spi",
                    ".intake",
                    ".config",
                    ".access",
                    ".status",
                    ".store",
                    ".transport",
                    ".relay",
                    ".history",
                    ".runtime",
                    ".publish",
                    ".inbox",
                    ".gateway",
                    ".operations")
            .map(name -> "org.eeoutbox" + name)
            .toList();

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.eeoutbox");

    @Test
    void packagesDependOneWay() {
        assertThat(CLASSES).allMatch(type -> ORDER.contains(type.getPackageName()));
        for (int i = 0; i < ORDER.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(ORDER.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void theRelayIsPlainJava() {
        noClasses()
                .that()
                .resideInAPackage("..relay")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "java.sql..", "org.apache..")
                .check(CLASSES);
    }

    @Test
    void aNodesTimeOfDayDecidesNothing() {
        noClasses()
                .that()
                .resideInAnyPackage("..relay", "..store", "..transport")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethodWhere(target(name("now")))
                .check(CLASSES);
    }

    @Test
    void onlyTheStoreRunsSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..store")
                .and()
                .doNotHaveSimpleName("EnlistedOnly")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(CLASSES);
    }
}

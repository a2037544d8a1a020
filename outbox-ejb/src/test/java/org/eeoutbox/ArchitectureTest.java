package org.eeoutbox;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use only those before it. One that starts with a dot is under {@code internal}. */
    private static final List<String> ORDER = Stream.of(
                    // outbox-api
                    ".wire | .rules spi .tail status .trace .intake .messages",
                    // outbox-core
                    ".config .access .node .jdbc .schema .audit .log .transport .inbox .handler .format .lane .resend .receive .capture .release .relay",
                    ".parking .control .scheduled .search .erasure .feed .retention .status .assembly",
                    // outbox-ejb
                    ".ejb.jms .ejb.handlers .ejb publish .ejb.publish .ejb.inbox .ejb.gateway operations")
            .flatMap(names -> Stream.of(names.split(" ")))
            .map(name ->
                    "org.eeoutbox" + (name.equals("|") ? "" : name.startsWith(".") ? ".internal" + name : "." + name))
            .toList();

    private static final String[] CORE = between(".config", ".assembly");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.eeoutbox");

    private static String[] between(String first, String last) {
        String internal = "org.eeoutbox.internal";
        return ORDER.subList(ORDER.indexOf(internal + first), ORDER.indexOf(internal + last) + 1)
                .toArray(String[]::new);
    }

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
    void theFeaturesAboveTheRelayDoNotKnowEachOther() {
        List<String> features = List.of(between(".parking", ".status"));
        for (String feature : features) {
            noClasses()
                    .that()
                    .resideInAPackage(feature)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(features.stream()
                            .filter(other -> !other.equals(feature))
                            .toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void theCoreKnowsNoContainer() {
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "java..",
                        "javax.sql",
                        "jakarta.json..",
                        "org.eclipse.microprofile.config..",
                        "org.jspecify..",
                        "org.eeoutbox..")
                .check(CLASSES);
    }

    @Test
    void onlyTheWiringSeesTheWholeOutbox() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..assembly", "..internal.ejb")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Outbox|OutboxRuntime)")
                .check(CLASSES);
    }

    @Test
    void aNodesTimeOfDayDecidesNothing() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .or()
                .resideInAPackage("..jms")
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethodWhere(target(name("now")))
                .check(CLASSES);
    }

    @Test
    void onlyTheCoreRunsSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages(CORE)
                .and()
                .haveNameNotMatching(".*\\.(EnlistedOnly|LibertyPool|Redaction(\\$.*)?)")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql..")
                .check(CLASSES);
    }
}

package org.eeoutbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eeoutbox.app.Account;
import org.eeoutbox.app.Balances;
import org.eeoutbox.app.BookKeeping;
import org.eeoutbox.app.Books;
import org.eeoutbox.app.Ledger;
import org.eeoutbox.app.Mirror;
import org.eeoutbox.app.OperatorSteps;
import org.eeoutbox.app.Rows;
import org.eeoutbox.app.Script;
import org.eeoutbox.app.ScriptServlet;
import org.eeoutbox.app.Signals;
import org.eeoutbox.app.Spans;
import org.eeoutbox.testing.Scratch;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The test application, with each way of getting the outbox. Its URL is {@code /app} or, with the library, {@code /shop}. */
public final class Archives {
    static final Path EAR = Scratch.CHECKOUT.resolve("outbox-ear/target/outbox.ear");

    private static final String MODULES = """
            <module><ejb>app.jar</ejb></module>
            <module><web><web-uri>app.war</web-uri><context-root>/app</context-root></web></module>
            """;
    private static final Class<?>[] APPLICATION = {
        Script.class, Account.class, Signals.class, Rows.class, Spans.class, OperatorSteps.class
    };

    private Archives() {}

    static StringAsset unit(String dataSource) {
        return new StringAsset("""
                <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
                  <persistence-unit name="app">
                    <jta-data-source>%s</jta-data-source>
                    <shared-cache-mode>NONE</shared-cache-mode>
                  </persistence-unit>
                </persistence>""".formatted(dataSource));
    }

    static WebArchive application(String name) {
        return ShrinkWrap.create(WebArchive.class, name).addClasses(APPLICATION).addClass(ScriptServlet.class);
    }

    /** What the dependency {@code outbox-ejb} puts into a WAR: the shop's jars, without those of its own dependencies. */
    public static File[] library() {
        return Scratch.CHECKOUT
                .resolve("outbox-example/target/shop/WEB-INF/lib")
                .toFile()
                .listFiles(jar -> !jar.getName().matches("(flyway|jackson|slf4j-jdk14)-.*"));
    }

    /** To be deployed beside the EAR. */
    static WebArchive withClient(String dataSource) {
        return application("app.war")
                .addAsResource(unit(dataSource), "META-INF/persistence.xml")
                .addAsLibraries(jars("outbox-(api|client)-"));
    }

    static EnterpriseArchive ear(String name) {
        return ShrinkWrap.create(ZipImporter.class, name)
                .importFrom(EAR.toFile())
                .as(EnterpriseArchive.class);
    }

    /** An application's EAR that has our modules beside its own. */
    static EnterpriseArchive withModules(String dataSource) throws IOException {
        EnterpriseArchive ear = ear("team.ear");
        String descriptor = new String(
                ear.delete("META-INF/application.xml").getAsset().openStream().readAllBytes(), UTF_8);
        return ear.setApplicationXML(new StringAsset(descriptor
                        .replace(">outbox<", ">team<")
                        .replace("<library-directory>", MODULES + "<library-directory>")))
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "app.jar")
                        .addClasses(APPLICATION)
                        .addClasses(Balances.class, Ledger.class, Books.class, BookKeeping.class)
                        .addAsManifestResource(unit(dataSource), "persistence.xml"))
                .addAsModule(ShrinkWrap.create(WebArchive.class, "app.war")
                        .addClasses(ScriptServlet.class, Mirror.class)
                        .addAsResource(unit(dataSource), "META-INF/persistence.xml")
                        .addAsWebInfResource(new StringAsset(""), "beans.xml"));
    }

    /** Each has a name of its own, since GlassFish keeps what it has read from a jar of that path. */
    static JavaArchive settings(String properties) {
        return ShrinkWrap.create(JavaArchive.class, Scratch.name("settings") + ".jar")
                .addAsManifestResource(new StringAsset(properties), "microprofile-config.properties");
    }

    /** The jars on the tests' class path whose names start so. */
    static File[] jars(String pattern) {
        File[] jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(File::new)
                .filter(jar -> jar.getName().matches("(" + pattern + ").*\\.jar"))
                .toArray(File[]::new);
        assertThat(jars).as(pattern).isNotEmpty();
        return jars;
    }
}

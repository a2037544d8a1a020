package org.eeoutbox.server;

import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.ExtendWith;

/** The library in an application's WAR, on Payara Micro, deployed by Arquillian. */
@ExtendWith(ArquillianExtension.class)
abstract class MicroContract extends LibraryContract {
    /** Where {@code arquillian.xml} looks for the boot files. */
    private static final Path FOLDER =
            Path.of("target/micro" + System.getProperty("fork")).toAbsolutePath();

    private static Broker broker;
    private static String brokerUrl;

    @ArquillianResource
    private URL deployment;

    /** Starts the broker and writes the boot files. The server starts later, with its deployment. */
    static WebArchive prepare(Database database, UnaryOperator<String> changeResources) throws Exception {
        broker = new Broker(Scratch.folder("artemis"), 0);
        brokerUrl = broker.start();
        new PayaraMicro(Scratch.CHECKOUT.resolve("dev/outbox-launcher/target"), FOLDER, 0).arguments(database);
        Path resources = FOLDER.resolve("resources.xml");
        Files.writeString(
                resources,
                changeResources.apply(Files.readString(resources)
                        .replace("${ENV=OUTBOX_DB_URL}", database.url())
                        .replace("${ENV=OUTBOX_DB_USER}", database.user())
                        .replace("${ENV=OUTBOX_DB_PASSWORD}", database.password())));
        return TestApp.war().addAsLibrary(Archives.settings("outbox.broker.url=" + brokerUrl));
    }

    @AfterAll
    static void stopBroker() throws Exception {
        broker.stop();
    }

    @Override
    TestApp app() {
        return new TestApp("http://127.0.0.1:" + deployment.getPort() + "/shop");
    }

    @Override
    String brokerUrl() {
        return brokerUrl;
    }
}

package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.eeoutbox.app.Account;
import org.eeoutbox.app.Rows;
import org.eeoutbox.team.AtStartup;
import org.eeoutbox.team.FailingStart;
import org.eeoutbox.team.OnlyAccounts;
import org.eeoutbox.team.Stocktaking;
import org.eeoutbox.team.WithoutEntities;
import org.eeoutbox.team.WrongHandlers;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The library in WARs that were not made for it, on each persistence provider.
 *
 * <p>The server tells its provider to drop and create the tables of every unit. Besides {@code jdbc/outbox}, it has its
 * default data source and {@code jdbc/xa}.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class GuestContract {
    static final Map<String, String> HOSTILE = Map.of(
            "JAVA_OPTS",
            Host.JVM + " -Djakarta.persistence.schema-generation.database.action=drop-and-create"
                    + " -Dhibernate.hbm2ddl.auto=create-drop");

    private static final String LISTENER = """
            <entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.0">
              <persistence-unit-metadata><persistence-unit-defaults><entity-listeners>
                <entity-listener class="org.eeoutbox.team.OnlyAccounts"><pre-persist method-name="check"/></entity-listener>
              </entity-listeners></persistence-unit-defaults></persistence-unit-metadata>
            </entity-mappings>""";

    Host host;
    String topic;
    TestApp app;
    Receiver queue;
    private boolean deployed;

    abstract Host start() throws Exception;

    @BeforeAll
    void startServer() throws Exception {
        host = start();
        app = host.app("/guest");
    }

    @AfterAll
    void stopServer() throws Exception {
        host.stop();
    }

    @BeforeEach
    void listen() {
        topic = Scratch.name("topic");
        queue = new Receiver(host.brokerUrl, topic);
    }

    @AfterEach
    void undeploy() throws Exception {
        queue.close();
        if (deployed) {
            deployed = false;
            host.undeploy("guest.war");
        }
    }

    void deploy(WebArchive war) throws Exception {
        host.deploy(war);
        deployed = true;
    }

    static WebArchive withoutEntities() {
        return ShrinkWrap.create(WebArchive.class, "guest.war")
                .addClass(WithoutEntities.class)
                .addAsLibraries(Archives.library());
    }

    private static WebArchive withUnits(WebArchive war, String units) {
        return war.addAsResource(
                new StringAsset("<persistence xmlns='https://jakarta.ee/xml/ns/persistence' version='3.0'>" + units
                        + "</persistence>"),
                "META-INF/persistence.xml");
    }

    private static WebArchive withEntities(String unit) {
        return withUnits(
                Archives.application("guest.war").addAsLibraries(Archives.library()),
                "<persistence-unit name='app'>" + unit + "</persistence-unit>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"drop-and-create", "create"})
    void neverLostAUnitThatListsOurClassAndGeneratesItsSchemaLeavesOurTableAlone(String action) throws Exception {
        WebArchive war = withEntities("""
                <jta-data-source>jdbc/outbox</jta-data-source>
                <class>org.eeoutbox.publish.PendingEvent</class>
                <properties><property name="jakarta.persistence.schema-generation.database.action" value="%s"/></properties>
                """.formatted(action))
                .addClass(OnlyAccounts.class)
                .addAsResource(new StringAsset(LISTENER), "META-INF/orm.xml");
        deploy(war);
        app.commit("open " + topic, "publish-at " + topic + " k 1 2037-01-01T00:00:00Z");
        undeploy();
        listen();
        deploy(war);
        assertThat(host.tables.rows("SELECT topic FROM outbox_pending")).hasSize(1);
        host.tables.update("UPDATE outbox_pending SET topic = ?, due_epoch_ms = NULL", topic);
        queue.expect(1);
    }

    @Test
    void aWarWithoutAUnitPublishesAndConsumes() throws Exception {
        deploy(withoutEntities());
        app.commit(topic + " k 1", topic + " k 1", topic + " k 2");
        queue.expect(1, 2);
    }

    @Test
    void anApplicationCanPublishWhileItIsBeingDeployed() throws Exception {
        deploy(withoutEntities().addClass(AtStartup.class));
        try (var events = new Receiver(host.brokerUrl, "startup")) {
            events.await(2);
            assertThat(events.payloads()).containsExactlyInAnyOrder("1", "2");
        }
    }

    @Test
    void aWarWithTwoUnitsOfWhichOneIsElsewherePublishes() throws Exception {
        deploy(withUnits(withoutEntities().addClass(Account.class), """
                <persistence-unit name="reports"><jta-data-source>jdbc/xa</jta-data-source></persistence-unit>
                <persistence-unit name="shop"><jta-data-source>jdbc/outbox</jta-data-source></persistence-unit>"""));
        app.commit(topic + " k 1");
        queue.expect(1);
    }

    @Test
    void atomicDataOnASecondPoolRollsBackWithItsEventAndIsToldTheFix() throws Exception {
        deploy(withEntities(""));
        host.assertLogged("Set outbox.datasource to java:comp/DefaultDataSource");
        assertThatThrownBy(() -> app.commit("open a", "publish " + topic + " k 1"))
                .hasMessageContaining("409");
        host.assertLogged("The transaction is rolled back: it uses a pool other than the outbox's");
        // It would be a duplicate if the first had stayed.
        app.commit("open a");
        app.commit("publish " + topic + " k 2");
        queue.expect(2);
    }

    @Test
    void atomicDataOnASecondPoolThatTheServerWouldLetCommitApartDoesNotStart() throws Exception {
        assertThatThrownBy(() -> host.deploy(withEntities("<jta-data-source>jdbc/xa</jta-data-source>")))
                .hasMessageContaining("failed");
        host.assertLogged(
                "EE Outbox cannot start. The application's persistence units and outbox.datasource (jdbc/outbox) are not one pool");
    }

    @Test
    void aDataSourceThatIsNotThereIsAnsweredWithTheApplicationsOwn() throws Exception {
        assertThatThrownBy(() -> host.deploy(withEntities("<jta-data-source>jdbc/outbox</jta-data-source>")
                        .addAsLibrary(Archives.settings("outbox.datasource=jdbc/typo"))))
                .hasMessageContaining("failed");
        host.assertLogged("set outbox.datasource to the application's, jdbc/outbox");
    }

    @ParameterizedTest
    @CsvSource({
        "Hidden, take must be public",
        "Clashing, some and Clashing.all take the same events",
        "Apart, take must run in"
    })
    void aWrongHandlerFailsTheDeploymentAndIsNamed(String bean, String message) throws Exception {
        String name = WrongHandlers.class.getName() + "$" + bean;
        WebArchive war = withoutEntities().addClass(WrongHandlers.class);
        war.getContent(path -> path.get().matches(".*WrongHandlers\\$(?!" + bean + ").*"))
                .keySet()
                .forEach(war::delete);
        assertThatThrownBy(() -> host.deploy(war)).hasMessageContaining("failed");
        host.assertLogged("EE Outbox cannot start. The @OnEvent method " + name + "." + message);
    }

    @Test
    void noHandlerIsCalledBeforeTheApplicationHasStartedSoOneThatFailsDoesNotHangTheServer() throws Exception {
        assertThatThrownBy(() ->
                        host.deploy(withoutEntities().addClasses(FailingStart.class, Stocktaking.class, Rows.class)))
                .hasMessageContaining("failed");
        host.assertLogged("The migration has failed");
        assertThat(host.tables.rows("SELECT event_type FROM outbox_pending WHERE topic = 'received'"))
                .containsExactly("Counted");
        host.tables.update("DELETE FROM outbox_pending WHERE topic = 'received'");
        host.tables.update("DELETE FROM outbox_lane WHERE topic = 'received'");
    }
}

package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.DomainServer;
import org.eeoutbox.team.OwnFlyway;
import org.eeoutbox.team.OwnQueue;
import org.eeoutbox.team.SlowStart;
import org.eeoutbox.team.Stocktaking;
import org.eeoutbox.team.WithoutEntities;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** EclipseLink, with PostgreSQL, and the server's own broker. */
abstract class GuestOnDomainContract extends GuestContract {
    abstract DomainServer newServer();

    void beforeDeploying(DomainServer server) throws Exception {}

    @Override
    Host start() throws Exception {
        DomainServer server = newServer();
        var started = new Host(server, Postgres.shared().newDatabase(), Map.of(), HOSTILE);
        Path resources = Files.writeString(Scratch.folder("xa").resolve("resources.xml"), """
                <!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
                    "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
                <resources>
                  <jdbc-connection-pool name="xa" res-type="javax.sql.XADataSource" datasource-classname="org.postgresql.xa.PGXADataSource">
                    <property name="URL" value="%s"/>
                    <property name="user" value="postgres"/>
                    <property name="password" value="postgres"/>
                  </jdbc-connection-pool>
                  <jdbc-resource jndi-name="jdbc/xa" pool-name="xa"/>
                </resources>""".formatted(
                        Postgres.shared().newDatabase().url()));
        server.asadmin("add-resources", resources.toString());
        beforeDeploying(server);
        // For the whole broker: on loopback its JMX connector does not start, which create-jmsdest needs.
        server.asadmin("set", "server.jms-service.property.imq\\.message\\.max_size=100000");
        server.asadmin(
                "create-jms-resource", "--restype", "jakarta.jms.ConnectionFactory", "jms/__defaultConnectionFactory");
        return started;
    }

    /** With our two jars and no other. Its outbox is in a schema of its own, since its broker is not the other tests'. */
    private WebArchive onTheServersBroker(String settings) {
        host.tables.update("CREATE SCHEMA IF NOT EXISTS \"Own JMS\"");
        return ShrinkWrap.create(WebArchive.class, "guest.war")
                .addClasses(WithoutEntities.class, OwnQueue.class)
                .addAsLibraries(Archives.jars("outbox-(api|core|ejb)-"))
                .addAsLibrary(Archives.settings("""
                        config_ordinal=500
                        outbox.schema.name=Own JMS
                        outbox.broker.url=jndi:jms/__defaultConnectionFactory
                        """ + settings));
    }

    @Test
    void orderedByKeyTheServersOwnBrokerGetsEventsAtAQueueThatIsKnownByItsJndiName() throws Exception {
        deploy(onTheServersBroker("""
                outbox.route.new-orders.destination=jndi:java:app/jms/Orders
                outbox.retry.attempts=1"""));
        app.commit("new-orders large \"" + "x".repeat(200_000) + '"', "new-orders large 0", "no-route k 1");
        app.commit(IntStream.rangeClosed(1, 300)
                .mapToObj(n -> "new-orders k" + n % 7 + " " + n)
                .toArray(String[]::new));
        eventually(() -> assertThat(host.tables.rows("SELECT sent FROM \"Own JMS\".outbox_lane ORDER BY topic"))
                .containsExactly("300", "0"));
        assertThat(Http.get(app.url() + "/queue").body().lines().map(Integer::valueOf))
                .isEqualTo(IntStream.rangeClosed(1, 300).boxed().toList());
        assertThat(host.tables.rows("SELECT state FROM \"Own JMS\".outbox_held ORDER BY log_position"))
                .containsExactly("PARKED", "HELD");
        // OpenMQ has no queues with a hyphen in their names.
        eventually(() -> assertThat(
                        host.tables.rows("SELECT stall_reason FROM \"Own JMS\".outbox_lane WHERE topic = 'no-route'"))
                .singleElement()
                .asString()
                .containsIgnoringCase("invalid destination name"));
    }

    @Test
    void appliedInOrderAReceiverTakesFromTheServersOwnBroker() throws Exception {
        host.tables.update(LocalHandlers.EFFECTS);
        host.tables.update("DROP SCHEMA IF EXISTS \"Own JMS\" CASCADE");
        try {
            deploy(onTheServersBroker("""
                outbox.route.sent.destination=jndi:java:app/jms/Orders
                outbox.receive.received.from=jndi:java:app/jms/Orders""").addClasses(Stocktaking.class, Rows.class));
            app.commit(IntStream.rangeClosed(1, 300)
                    .mapToObj(n -> "sent k" + n % 7 + " " + n)
                    .toArray(String[]::new));
            host.tables.awaitEffects("stock", 300);
            eventually(() -> assertThat(Http.get(app.url() + "/queue").body()).isEmpty());
            assertThat(host.tables.number("SELECT COUNT(origin) FROM \"Own JMS\".outbox_log"))
                    .isEqualTo(300);
        } finally {
            undeploy();
            host.tables.update("DROP SCHEMA \"Own JMS\" CASCADE");
        }
    }

    @Test
    void aRouteToAJndiNameThatIsNotThereDoesNotStart() throws Exception {
        assertThatThrownBy(() -> host.deploy(onTheServersBroker("outbox.route.t.destination=java:app/jms/Typo")))
                .hasMessageContaining("failed");
        host.assertLogged("has no JMS queue or topic of that JNDI name");
    }

    @Test
    void theRelayWaitsForTheEndOfTheDeployment() throws Exception {
        deploy(withoutEntities().addClasses(SlowStart.class, Rows.class));
        try (var slow = new Receiver(host.brokerUrl, "slow")) {
            slow.expect(1);
        }
    }

    @Test
    void anApplicationKeepsItsOwnFlyway() throws Exception {
        deploy(withoutEntities()
                .addClass(OwnFlyway.class)
                .addAsLibraries(Archives.jars("gson-|h2-"))
                .addAsLibrary(Scratch.CHECKOUT
                        .resolve("dev/outbox-tests/target/flyway-9.jar")
                        .toFile()));
        app.commit(topic + " k 1");
        queue.expect(1);
        host.assertLogged("Migrated by Flyway 9.22.3");
    }
}

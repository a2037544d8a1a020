package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.Map;
import java.util.stream.IntStream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.team.Stocktaking;
import org.eeoutbox.team.WithoutEntities;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** EclipseLink, with PostgreSQL, and the server's own messaging. */
class GuestOnLibertyIT extends GuestContract {
    private static final String SERVER = """
            <featureManager><feature>messagingServer-3.0</feature><feature>messagingClient-3.0</feature></featureManager>
            <wasJmsEndpoint id="InboundJmsCommsEndpoint" enabled="false"/>
            <messagingEngine><queue id="orders"/><queue id="replies"/></messagingEngine>
            <jmsQueue jndiName="jms/Orders"><properties.wasJms queueName="orders"/></jmsQueue>
            <jmsConnectionFactory jndiName="jms/factory"><properties.wasJms/></jmsConnectionFactory>
            <library id="driver"><fileset dir="${server.config.dir}/jdbc" includes="*.jar"/></library>
            <dataSource jndiName="jdbc/xa" type="javax.sql.XADataSource">
              <jdbcDriver libraryRef="driver"/><properties.postgresql URL="%s" user="postgres"/>
            </dataSource>
            <dataSource id="DefaultDataSource" type="javax.sql.DataSource">
              <jdbcDriver libraryRef="driver"/><properties.postgresql URL="%s" user="postgres"/>
            </dataSource>
            """;

    @Override
    Host start() throws Exception {
        Postgres postgres = Postgres.shared();
        String settings = SERVER.formatted(
                        postgres.newDatabase().url(), postgres.newDatabase().url())
                + Host.libertyPool("small", "").replace("\"32\"", "\"2\"");
        return new Host(Host.newLiberty(settings), postgres.newDatabase(), Map.of(), HOSTILE);
    }

    @Test
    void theRelaysThreadsKeepNoConnectionOfAPoolOfTwo() throws Exception {
        deploy(withoutEntities().addAsLibrary(Archives.settings("outbox.datasource=jdbc/small")));
        for (int n = 1; n <= 20; n++) {
            app.commit(topic + " k " + n);
            queue.await(n);
        }
        queue.expectRange(20);
    }

    @Test
    void appliedInOrderEventsGoThroughTheServersOwnMessagingAndBack() throws Exception {
        host.tables.update(LocalHandlers.EFFECTS);
        host.tables.update("CREATE SCHEMA own");
        deploy(ShrinkWrap.create(WebArchive.class, "guest.war")
                .addClasses(WithoutEntities.class, Stocktaking.class, Rows.class)
                .addAsLibraries(Archives.jars("outbox-(api|core|ejb)-"))
                .addAsLibrary(Archives.settings("""
                        config_ordinal=500
                        outbox.schema.name=own
                        outbox.broker.url=jndi:jms/factory
                        outbox.route.sent.destination=queue:orders
                        outbox.receive.received.from=jndi:jms/Orders""")));
        app.commit("no_queue k 1");
        app.commit(IntStream.rangeClosed(1, 299)
                .mapToObj(n -> "sent k" + n % 7 + " " + n)
                .toArray(String[]::new));
        host.tables.update(
                "INSERT INTO own.outbox_pending (topic, event_type, event_key, payload, headers) VALUES ('sent', 'T', 'k', '300', ?)",
                "{\"x-request-id\": \"r-1\", \"JMSPriority\": 3, \"JMSReplyTo\": \"replies\"}");
        host.tables.awaitEffects("stock", 300);
        assertThat(host.tables.rows("SELECT headers FROM own.outbox_log WHERE origin IS NOT NULL AND payload = '300'"))
                .singleElement()
                .asString()
                .contains("\"x-request-id\":\"r-1\"", "\"JMSPriority\":3", "queue:replies");
        eventually(() -> assertThat(host.tables.rows("SELECT stall_reason FROM own.outbox_lane WHERE stalls > 0"))
                .singleElement()
                .asString()
                .contains("no_queue"));
        assertThat(host.tables.rows("SELECT error FROM own.outbox_attempt")).isEmpty();
    }
}

package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import java.net.InetAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eeoutbox.team.Consumers;
import org.eeoutbox.team.Indexer;
import org.eeoutbox.team.LargeOrders;
import org.eeoutbox.team.Mailer;
import org.eeoutbox.team.Pooled;
import org.eeoutbox.team.SmallOrders;
import org.eeoutbox.team.Stocktaking;
import org.eeoutbox.testing.Dba;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A team's EAR with what the team already has: an XA data source and a role without DDL rights, WildFly's own broker and
 * connection factory, message-driven beans, and LDAP. Our Artemis client is left out.
 */
@Tag("slow")
class TeamOnWildFlyIT {
    private static final String SERVER = """
            /subsystem=datasources/data-source=outbox:remove
            xa-data-source add --name=team --jndi-name=java:jboss/datasources/TeamDS --driver-name=postgresql.jar \
            --xa-datasource-class=org.postgresql.xa.PGXADataSource --user-name=${env.OUTBOX_DB_USER} --password=secret \
            --xa-datasource-properties={URL=>"${env.OUTBOX_DB_URL}"}
            /subsystem=naming/binding="java:/jdbc/outbox":add(binding-type=lookup, lookup=java:jboss/datasources/TeamDS)
            jms-queue add --queue-address=orders --entries=java:/jms/orders
            jms-queue add --queue-address=physical --entries=java:/jms/theirs
            jms-queue add --queue-address=inbound --entries=java:/jms/inbound
            jms-queue add --queue-address=local --entries=java:/jms/local
            /subsystem=messaging-activemq/server=default/pooled-connection-factory=local:add(entries=[java:/LocalTx], \
            connectors=[in-vm], allow-local-transactions=true)
            /socket-binding-group=standard-sockets/socket-binding=iiop:write-attribute(name=port, value=%2$s)
            jms-topic add --topic-address=news --entries=java:/jms/news
            /subsystem=elytron/dir-context=company:add(url="ldap://127.0.0.1:%1$s")
            /subsystem=elytron/ldap-realm=company:add(dir-context=company, direct-verification=true, identity-mapping={ \
            search-base-dn="dc=example", rdn-identifier=uid, attribute-mapping=[{from=ou, to=groups}]})
            /subsystem=elytron/security-domain=ApplicationDomain:list-add(name=realms, value={realm=company, role-decoder=groups-to-roles})
            /subsystem=elytron/security-domain=ApplicationDomain:write-attribute(name=default-realm, value=company)
            """;
    private static final String SETTINGS = """
            outbox.schema.migrate=false
            outbox.login=container
            outbox.route.orders.group-by=key,large
            outbox.route.news.destination=topic:news
            outbox.route.pooled.transport=pooled
            outbox.route.pooled.destination=jndi:java:/jms/theirs
            outbox.route.local.transport=local
            outbox.receive.received.from=jndi:java:/jms/inbound
            outbox.receive.received.transport=pooled
            outbox.transport.local.url=jndi:java:/LocalTx
            outbox.transport.pooled.url=jndi:java:/JmsXA
            """;

    private static InMemoryDirectoryServer directory;
    private static Host host;

    @BeforeAll
    static void deploy() throws Exception {
        var config = new InMemoryDirectoryServerConfig("dc=example");
        config.setSchema(null);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
        directory = new InMemoryDirectoryServer(config);
        directory.add("dn: dc=example", "objectClass: domain", "dc: example");
        for (String group : List.of("support", "oncall", "sales")) {
            directory.add(
                    "dn: uid=a-" + group + ",dc=example",
                    "objectClass: person",
                    "uid: a-" + group,
                    "ou: " + group,
                    "userPassword: theirs");
        }
        directory.startListening();

        var dba = new Dba();
        dba.run("CREATE TABLE public.team_seen (id SERIAL, consumer TEXT, payload TEXT, correlation TEXT);"
                + " GRANT ALL ON team_seen, team_seen_id_seq TO PUBLIC; "
                + LocalHandlers.EFFECTS.replace("test_", "public.test_")
                + "; GRANT ALL ON test_effect, test_effect_id_seq TO PUBLIC");
        EnterpriseArchive ear =
                Archives.withModules("java:jboss/datasources/TeamDS").addAsLibrary(Archives.settings(SETTINGS));
        ear.getContent(path -> path.get().matches("/lib/.*(artemis|netty).*"))
                .keySet()
                .forEach(ear::delete);
        ear.getAsType(JavaArchive.class, "app.jar")
                .addClasses(
                        Consumers.class,
                        LargeOrders.class,
                        SmallOrders.class,
                        Mailer.class,
                        Indexer.class,
                        Pooled.class,
                        Stocktaking.class);

        String commands = SERVER.formatted(directory.getListenPort(), Scratch.port())
                + Files.readString(Scratch.CHECKOUT.resolve("server-config/wildfly/map-groups.cli"));
        host = new Host(
                Host.newWildFly("standalone-full.xml", commands),
                dba.application,
                Map.of("team", TestApp.save(ear)),
                Map.of("OUTBOX_BROKER_URL", "jndi:java:/ConnectionFactory"));
        host.server.awaitReady(List.of("/outbox/health/ready"));
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
        directory.shutDown(true);
    }

    private static void publish(String topic, int payload, String headers) {
        host.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload, headers) VALUES (?, 'T', 'k', ?, ?)",
                topic,
                "" + payload,
                headers.replace('\'', '"'));
    }

    private static List<String> seenBy(String consumer) {
        return host.tables.rows("SELECT payload, correlation FROM team_seen WHERE consumer = ? ORDER BY id", consumer);
    }

    @Test
    void twoDifferentlyFilteredBeansShareAQueueAndEachGetsItsEventsInOrder() {
        for (int n = 1; n <= 40; n++) {
            publish(
                    "orders",
                    n,
                    "{'large': %s, 'cents': %s, 'JMSCorrelationID': 'c%s'}".formatted(n % 2 == 0, 100 + n, n));
        }
        eventually(() -> assertThat(seenBy("large"))
                .isEqualTo(IntStream.rangeClosed(1, 20)
                        .mapToObj(n -> 2 * n + " c" + 2 * n)
                        .toList()));
        eventually(
                () -> assertThat(seenBy("small")).hasSize(20).startsWith("1 c1").endsWith("39 c39"));
    }

    @Test
    void appliedOnceEachDurableSubscriberAppliesAnEventOnceInItsOwnTransaction() {
        String id = host.app("/app").commit("publish news k 1").get(0);
        host.tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload) VALUES (?, 'news', 'T', 'k', '1')",
                id);
        publish("news", 2, "{'failOnce': true}");
        for (String subscriber : List.of("mailer", "indexer")) {
            eventually(() -> assertThat(seenBy(subscriber)).containsExactly("1 null", "2 null"));
        }
    }

    @Test
    void orderedByKeyAPooledFactoryWithoutLocalTransactionsSendsToAJndiName() {
        for (int n = 1; n <= 20; n++) {
            publish("pooled", n, "{}");
        }
        eventually(() -> assertThat(seenBy("pooled"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 20).mapToObj(n -> n + " null").toList()));
    }

    @Test
    void aPooledFactoryThatAllowsThemSendsToo() {
        publish("local", 1, "{}");
        eventually(() -> assertThat(host.tables.rows("SELECT sent FROM outbox_lane WHERE topic = 'local'"))
                .containsExactly("1"));
    }

    @Test
    void theCompanysLoginAndGroupsTakeThePlaceOfOurs() {
        CompanyLogin.check(host);
    }

    @Test
    void appliedInOrderAReceiverTakesThroughAPooledFactoryWithoutLocalTransactions() {
        host.tables.publishRange("inbound", 1, 300, 7);
        host.tables.awaitEffects("stock", 300);
        steadily(
                Duration.ofSeconds(1),
                () -> assertThat(host.tables.number("SELECT COUNT(origin) FROM outbox_log"))
                        .isEqualTo(300));
    }
}

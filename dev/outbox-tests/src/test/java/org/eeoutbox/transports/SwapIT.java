package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Other databases and brokers on deployed servers, chosen by nothing but {@code start.sh}'s variables. */
@Tag("slow")
public class SwapIT {
    private static final String TOPIC = "payments";

    public static Map<String, String> variables(Database database, TestBroker broker) {
        var variables = new HashMap<>(Map.of(
                "OUTBOX_DB_URL",
                database.url(),
                "OUTBOX_DB_USER",
                database.user(),
                "OUTBOX_DB_PASSWORD",
                database.password()));
        broker.settings()
                .forEach((name, value) -> variables.put("OUTBOX_BROKER_" + name.toUpperCase(Locale.ROOT), value));
        return variables;
    }

    @Test
    void neverLostFromMariaDbToKafka() throws Exception {
        throughABrokerRestartAndAKilledNode(MariaDb.shared().newDatabase(), new KafkaBroker());
    }

    @Test
    void neverLostFromPostgresToRabbitMq() throws Exception {
        throughABrokerRestartAndAKilledNode(Postgres.shared().newDatabase(), new RabbitBroker());
    }

    @Test
    void neverLostFromPostgresToNats() throws Exception {
        throughABrokerRestartAndAKilledNode(Postgres.shared().newDatabase(), new NatsBroker(""));
    }

    private static void throughABrokerRestartAndAKilledNode(Database database, TestBroker broker) throws Exception {
        try (broker;
                var script = new StartScript();
                var tables = new Tables(database)) {
            broker.start();
            broker.create(TOPIC);
            broker.awaitQueuesSaved();
            assertThat(script.start(variables(database, broker), "relay")).contains("is running");

            tables.publishRange(TOPIC, 1, 50_000, 1000);
            awaitSent(tables, 10_000);
            broker.kill();
            tables.publishRange(TOPIC, 50_001, 100_000, 1000);
            broker.start();
            awaitSent(tables, 60_000);
            script.killServer();
            System.out.println("Killed after " + tables.rows("SELECT sent FROM outbox_lane"));
            assertThat(script.start(variables(database, broker), "relay")).contains("is running");
            awaitSent(tables, 100_000);

            List<Envelope> events = broker.read(TOPIC);
            Receiver.assertRange(events, 100_000);
            assertThat(tables.rows("SELECT error FROM outbox_attempt")).isEmpty();
            System.out.println(events.size() - 100_000 + " repeats");
        }
    }

    /** On the broker's lane alone. The shop's handler has a lane too, and can be first. */
    private static void awaitSent(Tables tables, int events) {
        eventually(() -> assertThat(tables.number(
                        "SELECT COALESCE(SUM(sent), 0) FROM outbox_lane WHERE kind = 'DESTINATION' AND topic = ?",
                        TOPIC))
                .isGreaterThanOrEqualTo(events));
    }

    @Test
    void theShopsEventGoesToTheDestinationWithThePrefix() throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (var broker = new ArtemisBroker(false);
                var script = new StartScript();
                var tables = new Tables(database)) {
            broker.start();
            Map<String, String> variables = variables(database, broker);
            variables.put("OUTBOX_DESTINATION_PREFIX", "staging.");
            assertThat(script.start(variables)).contains("is running");
            String id = pay(script);
            awaitSent(tables, 1);
            assertThat(broker.read("staging." + TOPIC))
                    .extracting(Envelope::key)
                    .contains(id);
            assertThat(broker.read(TOPIC)).isEmpty();
        }
    }

    private static String pay(StartScript script) {
        return Http.json(Http.post(script.url + "/shop/api/payments", "{}", "Content-Type", "application/json"))
                .getString("paymentId");
    }

    @Test
    void theEarOnWildFlySendsFromMariaDbOverAmqp() throws Exception {
        Database database = MariaDb.shared().newDatabase();
        try (var broker = new ArtemisBroker(true);
                var script = new StartScript();
                var tables = new Tables(database)) {
            broker.start();
            assertThat(script.start(variables(database, broker), "wildfly")).contains("is running");
            String id = pay(script);
            awaitSent(tables, 1);
            assertThat(broker.read(TOPIC)).extracting(Envelope::key).contains(id);
        }
    }
}

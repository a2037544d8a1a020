package org.eeoutbox.bench;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** What all contenders share: a pool, the broker, and the business transaction's insert. */
public final class Env {
    public static final String QUEUE = "events";
    public static final int BATCH = 500;

    /** For the contenders that send one message at a time. */
    public static final int WORKERS = 32;

    /** For the contenders that poll. */
    public static final int POLL_MS = 10;

    private final DataSource pool;
    private final boolean postgres;
    private final ActiveMQConnectionFactory factory;
    private final jakarta.jms.Connection sending;

    @SuppressWarnings("ThreadLocalUsage") // There is one Env in a JVM.
    private final ThreadLocal<Sender> senders = ThreadLocal.withInitial(() -> new Sender(Session.AUTO_ACKNOWLEDGE));

    public Env(DataSource pool, String brokerUrl) throws SQLException, JMSException {
        this.pool = pool;
        factory = new ActiveMQConnectionFactory(brokerUrl);
        sending = factory.createConnection();
        try (Connection connection = pool.getConnection()) {
            postgres = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
        }
        execute(
                "CREATE TABLE IF NOT EXISTS orders (id SERIAL PRIMARY KEY, customer VARCHAR(40) NOT NULL, amount BIGINT NOT NULL)");
    }

    public DataSource dataSource() {
        return pool;
    }

    public ActiveMQConnectionFactory connectionFactory() {
        return factory;
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Waits for a table, with a condition, to have no rows. */
    public void awaitNone(String rows) throws SQLException, InterruptedException {
        for (long start = System.nanoTime(); number("SELECT COUNT(*) FROM " + rows) > 0; Thread.sleep(200)) {
            if (Workloads.secondsSince(start) > 120) {
                throw new IllegalStateException("There are still rows of " + rows);
            }
        }
    }

    public long number(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getLong(1);
        }
    }

    /** Autovacuum is off, so that it hits nobody by chance. This cleans up before each measurement instead. Statistics are taken only of a backlog: those of an empty table halve db-scheduler's live rate. */
    public void settle(boolean backlog) throws SQLException {
        if (postgres) {
            execute(backlog ? "VACUUM ANALYZE" : "VACUUM (TRUNCATE false)");
            execute("CHECKPOINT");
        }
    }

    /** The business work of every transaction. */
    public static void insertOrder(Connection connection, Event event) {
        try (var insert = connection.prepareStatement("INSERT INTO orders (customer, amount) VALUES (?, 100)")) {
            insert.setString(1, event.key());
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends one message on this thread's session, and returns once the broker has synced it. */
    public void send(String key, String json) {
        senders.get().send(key, json);
    }

    public Sender transactedSender() {
        return new Sender(Session.SESSION_TRANSACTED);
    }

    public final class Sender {
        private final Session session;
        private final MessageProducer producer;
        private long position;

        private Sender(int mode) {
            try {
                session = sending.createSession(mode);
                producer = session.createProducer(session.createQueue(QUEUE));
                producer.setDeliveryMode(DeliveryMode.PERSISTENT);
            } catch (JMSException e) {
                throw new IllegalStateException(e);
            }
        }

        void send(String key, String json) {
            send(json, Map.of("key", key));
        }

        /** With the properties that EE Outbox puts on a message. */
        public void sendInEnvelope(String id, String key, String json) {
            send(
                    json,
                    Map.of(
                            "_AMQ_DUPL_ID",
                            id + "@" + ++position,
                            "JMSXGroupID",
                            Integer.toString(key.hashCode() & 1023),
                            "cloudEvents_specversion",
                            "1.0",
                            "cloudEvents_id",
                            id,
                            "cloudEvents_source",
                            "/bench",
                            "cloudEvents_type",
                            "OrderPlaced",
                            "cloudEvents_time",
                            Instant.now().toString(),
                            "cloudEvents_sequence",
                            Long.toString(1_000_000_000_000_000_000L + position),
                            "cloudEvents_datacontenttype",
                            "application/json",
                            "cloudEvents_subject",
                            key));
        }

        private void send(String json, Map<String, String> properties) {
            try {
                Message message = session.createTextMessage(json);
                message.setJMSType(properties.get("cloudEvents_type"));
                for (var property : properties.entrySet()) {
                    message.setStringProperty(property.getKey(), property.getValue());
                }
                producer.send(message);
            } catch (JMSException e) {
                throw new IllegalStateException(e);
            }
        }

        public void commit() throws JMSException {
            session.commit();
        }
    }
}

package org.eeoutbox.releases;

import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;
import org.eeoutbox.app.Rows;

/** The consumer {@code stock}, with one bean for each type, so that a release can have some of them. */
public final class Handlers {
    private Handlers() {}

    @ApplicationScoped
    public static class Placed {
        @OnEvent(consumer = "stock", topic = "orders", type = "Placed")
        public void take(Envelope event) throws SQLException, NamingException {
            write(event);
        }
    }

    @ApplicationScoped
    public static class Paid {
        @OnEvent(consumer = "stock", topic = "orders", type = "Paid")
        public void take(Envelope event) throws SQLException, NamingException {
            write(event);
        }
    }

    @ApplicationScoped
    public static class Refunded {
        @OnEvent(consumer = "stock", topic = "orders", type = "Refunded")
        public void take(Envelope event) throws SQLException, NamingException {
            write(event);
        }
    }

    static void write(Envelope event) throws SQLException, NamingException {
        try (Connection connection =
                InitialContext.<DataSource>doLookup("jdbc/outbox").getConnection()) {
            Rows.of(
                    connection,
                    "INSERT INTO test_effect (consumer, event_key, payload) VALUES ('stock', ?, ?)",
                    event.key(),
                    event.payload().text());
        }
    }
}

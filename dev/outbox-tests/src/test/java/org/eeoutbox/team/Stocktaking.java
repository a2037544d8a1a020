package org.eeoutbox.team;

import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;
import org.eeoutbox.app.Rows;

/** Applies what a receiver has taken from the server's own broker, with no persistence unit. */
@ApplicationScoped
public class Stocktaking {
    @OnEvent(consumer = "stock", topic = "received")
    public void take(Integer number, Envelope event) throws SQLException, NamingException {
        try (Connection connection =
                InitialContext.<DataSource>doLookup("jdbc/outbox").getConnection()) {
            Rows.of(
                    connection,
                    "INSERT INTO test_effect (consumer, event_key, payload) VALUES ('stock', ?, ?)",
                    event.key(),
                    "" + number);
        }
    }
}

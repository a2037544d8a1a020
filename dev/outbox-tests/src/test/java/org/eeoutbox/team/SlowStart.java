package org.eeoutbox.team;

import jakarta.annotation.Resource;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.eeoutbox.app.Rows;

/** Keeps its deployment going for a few ticks, and fails it if the relay works meanwhile. */
@WebListener
public class SlowStart implements ServletContextListener {
    @Resource(lookup = "jdbc/outbox")
    private DataSource pool;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        try (Connection connection = pool.getConnection()) {
            Rows.of(connection, "INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('slow', 'T', '1')");
            Thread.sleep(3000);
            if (Rows.of(connection, "SELECT 1 FROM outbox_pending WHERE topic = 'slow'")
                    .isEmpty()) {
                throw new IllegalStateException("The relay has started before the deployment's end");
            }
        } catch (SQLException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

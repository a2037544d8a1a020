package org.eeoutbox.bench.deployed;

import jakarta.enterprise.context.ApplicationScoped;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.eeoutbox.OnEvent;
import org.eeoutbox.bench.Effects;

/** The consumer. */
@ApplicationScoped
public class Totals {
    static final String TOPIC = "effects";
    static final String CONSUMER = "totals";

    private final DataSource dataSource = Pool.find();

    public record Order(int id, String key, String data) {}

    @OnEvent(consumer = CONSUMER, topic = TOPIC)
    public void add(Order order) {
        try (Connection connection = dataSource.getConnection()) {
            Effects.apply(connection, order.key(), order.id());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

package org.eeoutbox.bench.deployed;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;
import org.eeoutbox.bench.Env;

/** The application. */
@Stateless
public class Orders {
    private final DataSource dataSource = Pool.find();

    @Inject
    private OutboxService outbox;

    public void place(org.eeoutbox.bench.Event order) throws SQLException {
        placeWithoutEvent(order);
        publish(List.of(order));
    }

    public void placeWithoutEvent(org.eeoutbox.bench.Event order) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            Env.insertOrder(connection, order);
        }
    }

    public void publish(List<org.eeoutbox.bench.Event> orders) {
        orders.forEach(order -> outbox.publish(
                Event.of(order.queue(), "OrderPlaced").key(order.key()).payload(order.json())));
    }
}

package org.eeoutbox.bench;

import java.sql.SQLException;

/** The baseline: the business transaction without any event. */
public class NoEvent implements Contender {

    private final Env env;

    public NoEvent(Env env) {
        this.env = env;
    }

    @Override
    public void publish(Event event) throws SQLException {
        try (var connection = env.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            Env.insertOrder(connection, event);
            connection.commit();
        }
    }

    @Override
    public void startRelay() {}

    @Override
    public void stopRelay() {}
}

package org.eeoutbox.h2;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection whose transactions end in their turn. */
final class SerialConnection extends Forwarder {
    private final Turns turns;

    private SerialConnection(Connection target, Turns turns) {
        super(target);
        this.turns = turns;
    }

    static Connection of(Connection target) throws SQLException {
        try (Statement statement = target.createStatement();
                ResultSet timeout = statement.executeQuery("CALL LOCK_TIMEOUT()")) {
            timeout.next();
            var turns = new Turns(Duration.ofMillis(timeout.getLong(1)), new RollbackMark(target));
            // Zero would mean the default.
            statement.execute("SET LOCK_TIMEOUT 1");
            return new SerialConnection(target, turns).as(Connection.class);
        }
    }

    @Override
    @Nullable
    Object handle(Object self, Method method, Object[] arguments) throws SQLException {
        return switch (method.getName()) {
            case "commit", "rollback", "close", "setAutoCommit", "setTransactionIsolation" ->
                turns.write(() -> forward(method, arguments));
            case "createStatement", "prepareStatement", "prepareCall" -> {
                String text = arguments.length > 0 && arguments[0] instanceof String sql ? sql : "";
                var statement = (Statement) requireNonNull(forward(method, arguments));
                yield new SerialStatement(statement, text, self, turns).as(method.getReturnType());
            }
            default -> forward(method, arguments);
        };
    }
}

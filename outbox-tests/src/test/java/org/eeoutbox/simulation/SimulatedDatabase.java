package org.eeoutbox.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.store.Store;
import org.eeoutbox.testing.Tables;

/** A real H2 or MariaDB whose clock the simulation sets, and whose every JDBC call it can intercept. */
final class SimulatedDatabase implements AutoCloseable {
    private static final OffsetDateTime START = OffsetDateTime.parse("2030-01-01T00:00:00Z");

    // One is enough, since the simulation switches between threads only when no transaction is open.
    private final Connection connection;
    private final boolean h2;
    private long millis;

    interface Interceptor {
        void before(String call) throws SQLException;
    }

    SimulatedDatabase(Database database) throws SQLException {
        h2 = database.url().startsWith("jdbc:h2:");
        connection = DriverManager.getConnection(database.url(), database.user(), database.password());
        try (var tables = new Tables(database)) {
            Store.open(tables.pool(), true);
        }
    }

    void reset() {
        for (String table : List.of("pending", "log", "lane", "held", "passed", "resolved", "attempt", "audit")) {
            run("TRUNCATE TABLE outbox_" + table + (h2 ? " RESTART IDENTITY" : ""));
        }
        run("UPDATE outbox_head SET last_position = 0");
        millis = 0;
        advance(0);
    }

    long millis() {
        return millis;
    }

    OffsetDateTime time(long atMillis) {
        return START.plus(Duration.ofMillis(atMillis));
    }

    void advance(long byMillis) {
        millis += byMillis;
        if (h2) {
            // The SET statement would empty H2's cache of parsed queries.
            run("SELECT SET(@now, CAST(? AS TIMESTAMP WITH TIME ZONE))", time(millis));
        } else {
            // Half a microsecond more, since the value is a double that is cut off.
            run("SET timestamp = " + BigDecimal.valueOf(time(millis).toInstant().toEpochMilli(), 3) + "0005");
        }
    }

    List<String> run(String sql, Object... values) {
        try {
            return Rows.of(connection, sql, values);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Store store(Interceptor interceptor) {
        return Store.attach(proxy(DataSource.class, (source, getConnection, none) -> {
            interceptor.before("getConnection");
            return proxy(Connection.class, (self, method, arguments) -> {
                interceptor.before(method.getName());
                return method.getName().equals("close") ? null : call(connection, method, arguments);
            });
        }));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        if (arguments != null && arguments[0] instanceof String sql) {
            arguments[0] = sql.replace("CURRENT_TIMESTAMP", "CAST(@now AS TIMESTAMP WITH TIME ZONE)")
                    // That timeout runs on the real clock, and a simulated failure would leave it on the one
                    // connection.
                    .replace("wait_timeout = 5", "wait_timeout = 500");
        }
        try {
            Object result = method.invoke(target, arguments);
            return method.getName().equals("createStatement")
                    ? proxy(Statement.class, (self, inner, values) -> call(result, inner, values))
                    : result;
        } catch (InvocationTargetException e) {
            // No fault is injected here, so this is a broken statement or constraint, which the relay would only log.
            throw new AssertionError(e.getCause());
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(SimulatedDatabase.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}

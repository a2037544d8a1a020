package org.eeoutbox.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;

/** A real database whose clock the simulation sets, and whose every JDBC call it can intercept. */
final class SimulatedDatabase implements AutoCloseable {
    private static final OffsetDateTime START = OffsetDateTime.parse("2030-01-01T00:00:00Z");

    // One is enough, since the simulation switches between threads only when no transaction is open.
    private final Connection connection;
    private final boolean h2;
    private final boolean postgres;
    /** The columns that can be written, by table. */
    private final Map<String, String> tables = new TreeMap<>();

    private long millis;

    interface Interceptor {
        void before(String call) throws SQLException;
    }

    SimulatedDatabase(Database database) throws SQLException {
        h2 = database.url().startsWith("jdbc:h2:");
        postgres = database.url().startsWith("jdbc:postgresql:");
        connection = DriverManager.getConnection(database.url(), database.user(), database.password());
        try (var pool = new Tables(database)) {
            Store.open(pool.pool(), true);
        }
        try (ResultSet column =
                connection.getMetaData().getColumns(connection.getCatalog(), null, h2 ? "OUTBOX%" : "outbox%", "%")) {
            while (column.next()) {
                // MySQL's driver also calls a column generated if its default is an expression.
                if (!"YES".equals(column.getString("IS_GENERATEDCOLUMN"))
                        || (database.url().startsWith("jdbc:mysql:") && column.getString("COLUMN_DEF") != null)) {
                    tables.merge(
                            column.getString("TABLE_NAME").toLowerCase(Locale.ROOT),
                            column.getString("COLUMN_NAME"),
                            (some, more) -> some + ", " + more);
                }
            }
        }
        tables.forEach((table, columns) -> Stream.of("empty_", "backup_")
                .forEach(copy -> run("CREATE TABLE %s%s AS SELECT %s FROM %2$s".formatted(copy, table, columns))));
        if (postgres) {
            run("SET synchronous_commit = off");
            String move = run("SELECT pg_get_functiondef(CAST('outbox_move' AS REGPROC))")
                    .get(0);
            run(simulated(move.replace("clock_timestamp()", "CURRENT_TIMESTAMP")));
        }
    }

    void reset() {
        copy("empty_", "");
        if (h2) {
            run("TRUNCATE TABLE outbox_pending RESTART IDENTITY");
        }
        millis = 0;
        advance(0);
    }

    void backUp() {
        copy("", "backup_");
    }

    /** A dump that is loaded makes the tables anew, which the store can see. */
    void restore() {
        copy("backup_", "");
        run("UPDATE outbox_restore SET storage = 'before the restore'");
    }

    private void copy(String from, String to) {
        String overriding = (h2 || postgres) && to.isEmpty() ? "OVERRIDING SYSTEM VALUE" : "";
        tables.forEach((table, columns) -> {
            run("DELETE FROM " + to + table);
            run("INSERT INTO %1$s (%2$s) %3$s SELECT %2$s FROM %4$s"
                    .formatted(to + table, columns, overriding, from + table));
        });
    }

    private String simulated(String sql) {
        return sql.replace(
                        "CURRENT_TIMESTAMP",
                        "CAST(%s AS TIMESTAMP WITH TIME ZONE)"
                                .formatted(postgres ? "current_setting('simulation.now')" : "@now"))
                // That timeout runs on the real clock, and a simulated failure would leave it on the one connection.
                .replace("wait_timeout = 5", "wait_timeout = 500");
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
        } else if (postgres) {
            run("SELECT set_config('simulation.now', ?, false)", time(millis).toString());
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

    private Object call(Object target, Method method, Object[] arguments) throws Throwable {
        if (arguments != null && arguments[0] instanceof String sql) {
            arguments[0] = simulated(sql);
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

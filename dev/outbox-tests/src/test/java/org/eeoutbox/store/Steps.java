package org.eeoutbox.store;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;

/** Steps in between the store's calls on a connection. */
final class Steps {
    private Steps() {}

    /**
     * Ends the connection before one of a script's statements or the commit, as the death of its node would. Returns whether
     * the work was done before it came to that step.
     */
    static boolean dieAt(int step, DataSource pool, Consumer<DataSource> work) {
        var left = new AtomicInteger(step);
        try {
            work.accept(proxy(DataSource.class, (source, getConnection, none) -> {
                Connection connection = pool.getConnection();
                return proxy(Connection.class, (self, method, arguments) -> {
                    if (method.getName().matches("createStatement|commit") && left.getAndDecrement() == 0) {
                        // The driver's own, so that nothing is tidied up first.
                        connection.unwrap(Connection.class).close();
                    }
                    return call(connection, method, arguments);
                });
            }));
            return true;
        } catch (OutboxException e) {
            if (left.get() >= 0) {
                throw e;
            }
            return false;
        }
    }

    static DataSource eachStatement(DataSource pool, Runnable action) {
        return proxy(DataSource.class, (source, getConnection, none) -> {
            Connection connection = pool.getConnection();
            return proxy(Connection.class, (self, method, arguments) -> {
                if (method.getName().endsWith("Statement")) {
                    action.run();
                }
                return call(connection, method, arguments);
            });
        });
    }

    /** Runs an action after each call that leaves the connection outside a transaction. */
    static DataSource betweenTransactions(DataSource pool, Callable<?> action) {
        return proxy(DataSource.class, (source, getConnection, none) -> {
            Connection connection = pool.getConnection();
            return proxy(Connection.class, (self, method, arguments) -> {
                Object result = call(connection, method, arguments);
                if (connection.isClosed() || connection.getAutoCommit()) {
                    action.call();
                }
                return result;
            });
        });
    }

    private static Object call(Connection connection, Method method, Object[] arguments) throws SQLException {
        try {
            return method.invoke(connection, arguments);
        } catch (InvocationTargetException | IllegalAccessException e) {
            throw new SQLException(e.getCause());
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Steps.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

package org.eeoutbox.store;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import javax.sql.DataSource;
import org.eeoutbox.app.Rows;

/** Lends connections as a multi-tenant application leaves them: turned to a schema that has none of our tables. */
final class TenantPool {
    private final DataSource pool;
    private volatile boolean turned;

    TenantPool(DataSource pool) {
        this.pool = pool;
    }

    /** From now on. */
    void turn() {
        turned = true;
    }

    DataSource dataSource() {
        return (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (self, getConnection, none) -> lend());
    }

    // Each is turned back as it is closed, since the tests' own statements share the pool.
    private Connection lend() throws Exception {
        Connection connection = pool.getConnection();
        if (!turned) {
            return connection;
        }
        String[] commands = Rows.turnAwayAndBack(connection);
        Rows.of(connection, commands[0]);
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        try (connection) {
                            Rows.of(connection, commands[1]);
                        }
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}

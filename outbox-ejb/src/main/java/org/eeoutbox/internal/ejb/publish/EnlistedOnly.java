package org.eeoutbox.internal.ejb.publish;

import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** In a transaction, refuses a connection that would commit by itself. A persistence provider would use it without a word. */
record EnlistedOnly(DataSource pool, TransactionSynchronizationRegistry transaction) implements InvocationHandler {

    static DataSource of(DataSource pool, TransactionSynchronizationRegistry transaction) {
        return (DataSource) Proxy.newProxyInstance(
                EnlistedOnly.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                new EnlistedOnly(pool, transaction));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
        Object result;
        try {
            result = method.invoke(pool, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        if (result instanceof Connection connection
                && transaction.getTransactionStatus() != Status.STATUS_NO_TRANSACTION
                && connection.getAutoCommit()) {
            connection.close();
            throw new SQLException("The server has not enlisted the outbox's data source in this transaction");
        }
        return result;
    }
}

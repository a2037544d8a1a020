package org.eeoutbox.internal.ejb;

import static java.util.Objects.requireNonNull;

import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.intake.Servers;
import org.eeoutbox.internal.jdbc.ScopedPool;
import org.jspecify.annotations.Nullable;

/**
 * Makes a data source of Open Liberty's behave as those of other servers do.
 *
 * <p>Outside a transaction, Liberty keeps a closed connection for its thread until the component's call ends. For the
 * relay's threads that is never, and they would empty the application's pool. Each use therefore gets a scope of its own.
 *
 * <p>Within a transaction, its connections still say that they commit by themselves. Liberty enlists them all, but for
 * those of a data source that is not transactional, which is refused at start.
 */
final class LibertyPool implements InvocationHandler {
    private static final int LOCAL_SCOPE = 0;

    private final DataSource pool;
    private final TransactionSynchronizationRegistry transaction;
    private final Class<?> action;
    private final Object scopes;
    private final Method runInScope;

    private LibertyPool(DataSource pool, TransactionSynchronizationRegistry transaction)
            throws ReflectiveOperationException {
        this.pool = pool;
        this.transaction = transaction;
        action = Class.forName("com.ibm.wsspi.uow.UOWAction");
        scopes = Class.forName("com.ibm.wsspi.uow.UOWManagerFactory")
                .getMethod("getUOWManager")
                .invoke(null);
        runInScope = Class.forName("com.ibm.wsspi.uow.UOWManager")
                .getMethod("runUnderUOW", int.class, boolean.class, action);
    }

    /** On another server it returns the pool itself. */
    static DataSource adapt(DataSource pool, TransactionSynchronizationRegistry transaction) {
        try {
            return Servers.isLiberty() ? proxy(ScopedPool.class, new LibertyPool(pool, transaction)) : pool;
        } catch (ReflectiveOperationException e) {
            throw new OutboxException(
                    "The outbox needs Liberty's UOWManager; let the application see the API type ibm-api", e);
        }
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws Throwable {
        if (method.getDeclaringClass() == ScopedPool.class) {
            return inScope((Supplier<?>) arguments[0]);
        }
        Object result = call(pool, method, arguments);
        if (result instanceof Connection connection
                && transaction.getTransactionStatus() != Status.STATUS_NO_TRANSACTION) {
            return proxy(
                    Connection.class,
                    (handle, called, values) ->
                            called.getName().equals("getAutoCommit") ? false : call(connection, called, values));
        }
        return result;
    }

    // The task keeps what is thrown from Liberty, which would wrap it and write a report of each.
    private Object inScope(Supplier<?> work) throws Throwable {
        var task = new FutureTask<Object>(work::get);
        call(scopes, runInScope, LOCAL_SCOPE, false, proxy(action, (self, method, none) -> {
            if (method.getDeclaringClass() == Object.class) {
                return call(task, method, none);
            }
            task.run();
            return null;
        }));
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(LibertyPool.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static @Nullable Object call(Object target, Method method, Object... arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}

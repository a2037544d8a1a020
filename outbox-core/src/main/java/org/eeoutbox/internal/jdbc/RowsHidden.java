package org.eeoutbox.internal.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a pool, its connections and their statements, so that their errors quote no row. Catching the persistence provider's
 * exception would be too late, since the provider has logged the driver's by then.
 */
public record RowsHidden(Object target) implements InvocationHandler {

    public static DataSource in(DataSource pool) {
        return (DataSource) wrap(DataSource.class, pool);
    }

    private static Object wrap(Class<?> type, Object target) {
        return Proxy.newProxyInstance(RowsHidden.class.getClassLoader(), new Class<?>[] {type}, new RowsHidden(target));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The target would not take its own proxy for equal.
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
        if (method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        Object result;
        try {
            result = method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException() instanceof SQLException sql
                    ? SqlErrors.withoutRows(sql)
                    : e.getTargetException();
        }
        Class<?> type = method.getReturnType();
        return result != null && (type == Connection.class || Statement.class.isAssignableFrom(type))
                ? wrap(type, result)
                : result;
    }
}

package org.eeoutbox.h2;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Stands in for one of H2's objects. */
abstract class Forwarder implements InvocationHandler {
    private final Object target;

    Forwarder(Object target) {
        this.target = target;
    }

    abstract @Nullable Object handle(Object self, Method method, Object[] arguments) throws SQLException;

    final <T> T as(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(Forwarder.class.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public final @Nullable Object invoke(Object self, Method method, Object @Nullable [] given) throws SQLException {
        Object[] arguments = given == null ? new Object[0] : given;
        return method.getName().equals("equals") ? self == arguments[0] : handle(self, method, arguments);
    }

    final @Nullable Object forward(Method method, Object... arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
        }
    }
}

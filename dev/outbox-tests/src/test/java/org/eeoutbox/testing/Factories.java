package org.eeoutbox.testing;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Session;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Connection factories for a relay outside a server. */
public final class Factories {
    private Factories() {}

    /** Ignores the wish for a local transaction, as Payara's and WildFly's pooled factories do. */
    public static ConnectionFactory withoutTransactions(ConnectionFactory real) {
        return proxy(ConnectionFactory.class, (factory, create, none) -> {
            Connection connection = real.createConnection();
            return proxy(Connection.class, (self, method, arguments) -> {
                try {
                    return method.getName().equals("createSession")
                            ? connection.createSession(false, Session.AUTO_ACKNOWLEDGE)
                            : method.invoke(connection, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

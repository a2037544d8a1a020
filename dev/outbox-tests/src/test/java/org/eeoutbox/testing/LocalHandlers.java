package org.eeoutbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.Envelope;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.handler.Handler;

/** Handlers for a node outside a server. Each call has a real transaction, on a connection that belongs to its thread. */
public final class LocalHandlers {
    public static final String EFFECTS =
            "CREATE TABLE IF NOT EXISTS test_effect (id SERIAL PRIMARY KEY, consumer VARCHAR(50), event_key VARCHAR(255), payload VARCHAR(4000))";

    private final DataSource pool;
    private final ThreadLocal<Connection> current = new ThreadLocal<>();
    private final List<Handler> handlers = new ArrayList<>();

    public interface Effect {
        void apply(Envelope event, Connection connection) throws Throwable;
    }

    public LocalHandlers(DataSource pool) {
        this.pool = pool;
    }

    /** Writes a row of {@code test_effect}. */
    public static Effect recording(String consumer) {
        return (event, connection) -> Rows.of(
                connection,
                "INSERT INTO test_effect (consumer, event_key, payload) VALUES (?, ?, ?)",
                consumer,
                event.key(),
                new String(event.payload().bytes(), UTF_8));
    }

    /** The type is null for all. */
    public LocalHandlers on(String consumer, String topic, String type, Effect effect) {
        handlers.add(new Local(this, consumer, topic, type, effect));
        return this;
    }

    public List<Handler> all() {
        return handlers;
    }

    /** What the node must use, so that its marks join the calls' transactions. */
    public DataSource dataSource() {
        return proxy(DataSource.class, (self, getConnection, none) -> {
            Connection joined = current.get();
            return joined == null
                    ? pool.getConnection()
                    : proxy(Connection.class, (handle, method, arguments) -> {
                        try {
                            return method.getName().equals("close") ? null : method.invoke(joined, arguments);
                        } catch (InvocationTargetException e) {
                            throw e.getCause();
                        }
                    });
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(LocalHandlers.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private record Local(LocalHandlers owner, String consumer, String topic, String type, Effect effect)
            implements Handler {
        @Override
        public void inTransaction(Work work) throws Throwable {
            // The pool rolls back what has not been committed.
            try (Connection connection = owner.pool.getConnection()) {
                connection.setAutoCommit(false);
                owner.current.set(connection);
                work.run();
                connection.commit();
            } finally {
                owner.current.remove();
            }
        }

        @Override
        public void apply(Envelope event) throws Throwable {
            effect.apply(event, owner.current.get());
        }

        @Override
        public String toString() {
            return consumer + ".on";
        }
    }
}

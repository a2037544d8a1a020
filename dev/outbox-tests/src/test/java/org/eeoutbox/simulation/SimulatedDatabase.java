package org.eeoutbox.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;

/** A real database whose clock the simulation sets, and whose every JDBC call it can intercept. */
final class SimulatedDatabase implements AutoCloseable {
    private final Database server;

    // The nodes share one, since the simulation never switches between them within one of the relay's transactions.
    private final Session main;

    /** For the transactions of producers and handlers, which stay open while the world goes on. */
    private final List<Session> spare = new ArrayList<>();

    private final List<Transaction> open = new ArrayList<>();
    private final TableCopies copies;
    private Journal journal;
    private long millis;

    /** The handler's transaction that connections join at present. */
    private Transaction joined;

    interface Interceptor {
        void before(String call, String sql) throws SQLException;
    }

    /** A handler's side of its transaction. */
    interface Call {
        void beforeMark(List<Object> values) throws SQLException;
    }

    record Transaction(Session session, Call call) {
        void commit() throws SQLException {
            session.connection.commit();
        }
    }

    SimulatedDatabase(Database server) throws SQLException {
        this.server = server;
        // First, since H2 drops a database in memory with its last connection.
        main = new Session(server);
        try (var pool = new Tables(server)) {
            Store.open(pool.pool(), true);
        }
        copies = new TableCopies(main);
        if (main.postgres) {
            String move = run("SELECT pg_get_functiondef(CAST('outbox_move' AS REGPROC))")
                    .get(0);
            run(main.simulated(move));
        }
    }

    void reset(Journal next) {
        journal = next;
        joined = null;
        List.copyOf(open).forEach(transaction -> end(transaction, false));
        copies.empty();
        millis = 0;
        advance(0);
    }

    void backUp() {
        copies.backUp();
    }

    /** A dump that is loaded makes the tables anew, which the store can see. */
    void restore() {
        copies.restore();
        run("UPDATE outbox_restore SET storage = 'before the restore'");
    }

    long millis() {
        return millis;
    }

    void advance(long byMillis) {
        millis += byMillis;
        main.setTime(millis);
    }

    List<String> run(String sql, Object... values) {
        return main.run(sql, values);
    }

    /** Begins a producer's transaction. */
    Transaction begin() {
        return begin(null);
    }

    private Transaction begin(Call call) {
        try {
            Session session = spare.isEmpty() ? new Session(server) : spare.remove(spare.size() - 1);
            session.setTime(millis);
            session.connection.setAutoCommit(false);
            open.add(new Transaction(session, call));
            return open.get(open.size() - 1);
        } catch (SQLException e) {
            throw journal.fail(e);
        }
    }

    void end(Transaction transaction, boolean commit) {
        try {
            if (commit) {
                transaction.commit();
            }
            transaction.session().connection.rollback();
            transaction.session().connection.setAutoCommit(true);
        } catch (SQLException e) {
            throw journal.fail(e);
        }
        open.remove(transaction);
        spare.add(transaction.session());
    }

    /** Every store's connections join this transaction until it ends. */
    Transaction beginCall(Call call) {
        joined = begin(call);
        return joined;
    }

    void endCall(Transaction transaction) {
        joined = null;
        end(transaction, false);
    }

    boolean isInCall() {
        return joined != null;
    }

    Call call() {
        return joined.call();
    }

    void outsideCall(Runnable work) {
        within(null, work);
    }

    void within(Transaction transaction, Runnable work) {
        Transaction before = joined;
        joined = transaction;
        work.run();
        joined = before;
    }

    Store store(Interceptor interceptor) {
        return Store.attach(proxy(DataSource.class, (source, getConnection, none) -> {
            interceptor.before("getConnection", "");
            Session session = joined == null ? main : joined.session();
            return proxy(Connection.class, (self, method, arguments) -> {
                interceptor.before(method.getName(), textOf(arguments));
                return method.getName().equals("close") ? null : connectionCall(session, method, arguments);
            });
        }));
    }

    private Object connectionCall(Session session, Method method, Object[] arguments) throws Throwable {
        Object result = invoke(session, session.connection, method, arguments);
        if (!(result instanceof Statement)) {
            return result;
        }
        String sql = textOf(arguments);
        boolean marks = joined != null && sql.startsWith("INSERT") && sql.contains("outbox_inbox");
        var values = new ArrayList<Object>();
        Class<? extends Statement> type = sql.isEmpty() ? Statement.class : PreparedStatement.class;
        return proxy(type, (self, inner, given) -> {
            if (marks && inner.getName().equals("setObject")) {
                values.add(given[1]);
            } else if (marks && inner.getName().startsWith("execute")) {
                joined.call().beforeMark(values);
            }
            return invoke(session, result, inner, given);
        });
    }

    private Object invoke(Session session, Object target, Method method, Object[] arguments) throws Throwable {
        if (!textOf(arguments).isEmpty()) {
            arguments[0] = session.simulated(textOf(arguments));
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException error && Session.isDuplicateKey(error)) {
                // That is how the store inserts a row unless it is there.
                throw error;
            }
            // The relay may wait for a handler's locks, but never for a producer's (Contained).
            if (Session.isLockTimeout(e.getCause())
                    && open.stream().anyMatch(other -> other.call() != null && other != joined)) {
                journal.add("lock wait");
                throw new SQLException("simulated", "08006", e.getCause());
            }
            // No fault is injected here, so this is a broken statement or constraint, which the relay would only log.
            throw journal.fail(e.getCause());
        }
    }

    private static String textOf(Object[] arguments) {
        return arguments != null && arguments[0] instanceof String text ? text : "";
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(SimulatedDatabase.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    @Override
    public void close() throws SQLException {
        open.forEach(transaction -> spare.add(transaction.session()));
        spare.add(main);
        for (Session session : spare) {
            session.connection.close();
        }
    }
}

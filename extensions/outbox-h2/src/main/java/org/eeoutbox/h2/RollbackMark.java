package org.eeoutbox.h2;

import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.tx.Transaction;

/**
 * H2 marks a transaction for good once it has rolled a statement back. Whoever waits for one of its rows then spins, past any
 * lock timeout, until it ends. That waiter would keep the turn which the transaction needs to end, so the mark is taken off. It
 * only serves to wake waiters early, and ours wake each millisecond.
 */
final class RollbackMark {
    private static final long MARK = 1L << 45;

    private final Object session;
    private final Field transaction;
    private final Field state;

    RollbackMark(Connection connection) throws SQLException {
        session = connection.unwrap(JdbcConnection.class).getSession();
        try {
            // The session's getter would begin a transaction.
            transaction = SessionLocal.class.getDeclaredField("transaction");
            state = Transaction.class.getDeclaredField("statusAndLogId");
            transaction.setAccessible(true);
            state.setAccessible(true);
        } catch (NoSuchFieldException e) {
            throw new SQLException("The outbox's driver does not work with this version of H2; use 2.2", e);
        }
    }

    void remove() throws SQLException {
        try {
            Object current = session instanceof SessionLocal ? transaction.get(session) : null;
            if (current != null) {
                ((AtomicLong) state.get(current)).updateAndGet(bits -> bits & ~MARK);
            }
        } catch (IllegalAccessException e) {
            throw new SQLException(e);
        }
    }
}

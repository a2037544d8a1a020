package org.eeoutbox.internal.rules;

import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLRecoverableException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the messages of an error and of all that hangs on it: its causes, and its suppressed and next exceptions. A
 * message cannot be changed, so this makes copies, which keep the frames and what errors are classified by.
 */
public final class Redaction {
    /** Bounds the recursion, since a batch can have a next exception for each of its rows. */
    private static final int MAX_COPIES = 64;

    /** JDBC's classes, each before its superclass. A driver's own class becomes the nearest of these. */
    private static final List<SqlKind> SQL_KINDS = List.of(
            SQLDataException::new,
            SQLFeatureNotSupportedException::new,
            SQLIntegrityConstraintViolationException::new,
            SQLInvalidAuthorizationSpecException::new,
            SQLNonTransientConnectionException::new,
            SQLSyntaxErrorException::new,
            SQLNonTransientException::new,
            SQLTimeoutException::new,
            SQLTransactionRollbackException::new,
            SQLTransientConnectionException::new,
            SQLTransientException::new,
            SQLRecoverableException::new);

    private final Function<Throwable, @Nullable String> wording;
    private final IdentityHashMap<Throwable, Throwable> copies = new IdentityHashMap<>();
    private final Set<Throwable> begun = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Stands in for an error whose class cannot be copied, and names that class in its message. */
    private static final class Redacted extends Exception {
        private static final long serialVersionUID = 1L;

        Redacted(Throwable original, @Nullable String message) {
            super((original instanceof Redacted ? "" : original.getClass().getSimpleName() + ": ")
                    + Objects.toString(message, ""));
        }
    }

    private Redaction(Function<Throwable, @Nullable String> wording) {
        this.wording = wording;
    }

    /** Returns the error itself if no message changes. A copy of an SQLException or an OutboxException is one too. */
    public static Exception of(Exception error, Function<Throwable, @Nullable String> wording) {
        return (Exception) new Redaction(wording).redact(error);
    }

    private Throwable redact(Throwable error) {
        if (!changes(error)) {
            return error;
        }
        begun.add(error);
        Throwable copy = copyOf(error, wording.apply(error));
        copy.setStackTrace(error.getStackTrace());
        linked(error.getCause()).forEach(copy::initCause);
        Stream.of(error.getSuppressed()).flatMap(this::linked).forEach(copy::addSuppressed);
        if (error instanceof SQLException sql && copy instanceof SQLException sqlCopy) {
            linked(sql.getNextException()).forEach(next -> sqlCopy.setNextException((SQLException) next));
        }
        copies.put(error, copy);
        return copy;
    }

    /** Empty for a link that would close a cycle, or that is beyond the bound. */
    private Stream<Throwable> linked(@Nullable Throwable error) {
        if (error == null || begun.contains(error) || begun.size() >= MAX_COPIES) {
            return Stream.ofNullable(copies.get(error));
        }
        return Stream.of(redact(error));
    }

    private boolean changes(Throwable error) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        var open = new ArrayList<>(List.of(error));
        while (!open.isEmpty()) {
            Throwable next = open.remove(open.size() - 1);
            if (seen.add(next)) {
                if (!Objects.equals(next.getMessage(), wording.apply(next))) {
                    return true;
                }
                Stream.ofNullable(next.getCause()).forEach(open::add);
                Collections.addAll(open, next.getSuppressed());
                if (next instanceof SQLException sql && sql.getNextException() != null) {
                    open.add(sql.getNextException());
                }
            }
        }
        return false;
    }

    private static Throwable copyOf(Throwable error, @Nullable String message) {
        if (error instanceof SQLException sql) {
            return copyOfSql(sql, message);
        }
        return error instanceof OutboxException
                ? new OutboxException(String.valueOf(message))
                : new Redacted(error, message);
    }

    private interface SqlKind {
        SQLException make(@Nullable String message, @Nullable String state, int code);
    }

    private static SQLException copyOfSql(SQLException error, @Nullable String message) {
        String state = error.getSQLState();
        int code = error.getErrorCode();
        if (error instanceof BatchUpdateException batch) {
            return new BatchUpdateException(message, state, code, batch.getUpdateCounts());
        }
        return SQL_KINDS.stream()
                .map(kind -> kind.make(message, state, code))
                .filter(copy -> copy.getClass().isInstance(error))
                .findFirst()
                .orElseGet(() -> new SQLException(message, state, code));
    }
}

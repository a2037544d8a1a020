package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** Borrows connections from the application's pool, relies on none of their settings, and gives them back as they were. */
public final class Database {
    /** A link that has gone silent must not keep a relay thread for ever. */
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(30);

    private final DataSource dataSource;
    private final Dialect dialect;
    private final String schema;

    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    private Database(DataSource dataSource, Dialect dialect, String schema) {
        this.dataSource = dataSource;
        this.dialect = dialect;
        this.schema = schema;
    }

    /** Fixes the schema of the outbox's tables, which is looked for unless it is named, and checks the database. */
    public static Database inspect(DataSource dataSource, @Nullable String namedSchema) {
        Dialect dialect;
        try (Connection connection = dataSource.getConnection()) {
            dialect = Dialect.of(
                    connection.getMetaData().getDatabaseProductName(),
                    connection.getMetaData().getDatabaseProductVersion());
        } catch (SQLException e) {
            SQLException cause = SqlErrors.withoutRows(e);
            throw new OutboxException("The outbox cannot reach its database: " + cause.getMessage(), cause);
        }
        String schema = new Database(dataSource, dialect, "")
                .autoCommit(sql ->
                        namedSchema == null ? SchemaSearch.find(sql, dialect) : SchemaSearch.named(sql, namedSchema));
        var database = new Database(dataSource, dialect, schema);
        return database.autoCommit(sql -> {
            dialect.check(sql);
            return database;
        });
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Where the outbox's tables are, or are to be created. */
    public String schema() {
        return schema;
    }

    /** The application's pool. */
    public DataSource dataSource() {
        return dataSource;
    }

    /** The table that publishers insert into. */
    public TableName pendingTable() {
        return autoCommit(sql -> new TableName(
                dialect.product(),
                schema,
                sql.metaData().storesUpperCaseIdentifiers() ? "OUTBOX_PENDING" : "outbox_pending",
                dialect.quote(schema) + ".outbox_pending"));
    }

    /** As the pool's driver tells it, which may be with a password. */
    public String url() {
        return autoCommit(sql -> String.valueOf(sql.metaData().getURL()));
    }

    /** The pool's user, without the host that MySQL adds. */
    public String user() {
        return autoCommit(sql -> sql.metaData().getUserName().replaceFirst("@(localhost|%|[\\d.]+)$", ""));
    }

    /** The database's time. */
    public Instant time() {
        return autoCommit(Sql::time);
    }

    /** Runs READ COMMITTED statements that each commit by themselves. */
    public <T> T autoCommit(Work<T> work) {
        return borrow(SOCKET_TIMEOUT, null, work);
    }

    /** Runs one short READ COMMITTED transaction. */
    public <T> T transaction(Work<T> work) {
        return borrow(SOCKET_TIMEOUT, dialect::guard, work);
    }

    /** Runs an operator's queries, which are planned for their values each time. */
    public <T> T report(Work<T> work) {
        return borrow(SOCKET_TIMEOUT, dialect::guardReport, work);
    }

    /** Runs in the caller's JTA transaction. */
    public <T> T joined(Work<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            if (connection.getAutoCommit()) {
                throw new OutboxException(
                        "The server has not enlisted the outbox's data source in this transaction."
                                + " Use a JTA data source and, on Payara, do not start a @Transactional method from an EJB that has no transaction");
            }
            return work.run(new Sql(connection, dialect, schema, false));
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    /** Runs one transaction that starts with the guard or, without one, statements that each commit by themselves. */
    public <T> T borrow(Duration socketTimeout, @Nullable Work<Undo> guard, Work<T> work) {
        return dataSource instanceof ScopedPool pool
                ? pool.inScope(() -> run(socketTimeout, guard, work))
                : run(socketTimeout, guard, work);
    }

    @SuppressWarnings("try")
    private <T> T run(Duration socketTimeout, @Nullable Work<Undo> guard, Work<T> work) {
        try (Connection connection = dataSource.getConnection();
                Undo timeout = setTimeout(connection, socketTimeout);
                Undo isolation = dialect.readCommitted(connection);
                Undo mode = setAutoCommit(connection, guard == null)) {
            var sql = new Sql(connection, dialect, schema, guard == null && dialect.isolatesEachTransaction());
            if (guard == null) {
                return work.run(sql);
            }
            // Nothing is left to roll back after a commit; without one, changing the mode back would commit.
            try (Undo guarded = guard.run(sql);
                    Undo unfinished = connection::rollback) {
                T result = work.run(sql);
                connection.commit();
                return result;
            }
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    private static Undo setTimeout(Connection connection, Duration timeout) throws SQLException {
        int before = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
        return () -> connection.setNetworkTimeout(Runnable::run, before);
    }

    private static Undo setAutoCommit(Connection connection, boolean autoCommit) throws SQLException {
        boolean before = connection.getAutoCommit();
        connection.setAutoCommit(autoCommit);
        return () -> connection.setAutoCommit(before);
    }

    private static OutboxException failed(SQLException e) {
        SQLException cause = SqlErrors.withoutRows(e);
        return new DatabaseException("The outbox's database failed: " + cause.getMessage(), cause);
    }
}

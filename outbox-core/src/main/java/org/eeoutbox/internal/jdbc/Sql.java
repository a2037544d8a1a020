package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Statements on one connection.
 *
 * <p>A name that starts with {@code outbox_} and follows white space is put into the outbox's schema, so that no statement
 * depends on the connection's search path.
 */
public final class Sql {
    /** The database's time plus a parameter in milliseconds. */
    public static final String LATER = "CURRENT_TIMESTAMP + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND";

    /** A lower bound, which lets H2 skip the NULLs at the start of an index. */
    static final String EARLIEST = "TIMESTAMP WITH TIME ZONE '0001-01-01 00:00:00+00'";

    private static final TimeZone UTC = TimeZone.getTimeZone(ZoneOffset.UTC);

    private final Connection connection;
    private final Dialect dialect;
    private final String schema;
    private final boolean framed;

    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    public interface Reader {
        void read(ResultSet row) throws SQLException;
    }

    /** If it is framed, each statement travels with the start and the end of a transaction of its own. */
    Sql(Connection connection, Dialect dialect, String schema, boolean framed) {
        this.dialect = dialect;
        this.connection = connection;
        this.schema = schema;
        this.framed = framed;
    }

    String schema() {
        return schema;
    }

    DatabaseMetaData metaData() throws SQLException {
        return connection.getMetaData();
    }

    public static String isDue(String column) {
        return column + " BETWEEN " + EARLIEST + " AND CURRENT_TIMESTAMP";
    }

    // Not getObject with a type, for which Payara searches the driver by reflection at each call.
    public static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getTimestamp(column, new GregorianCalendar(UTC, Locale.ROOT)).toInstant();
    }

    public static UUID id(ResultSet row) throws SQLException {
        Object id = row.getObject("event_id");
        return id instanceof UUID typed ? typed : UUID.fromString((String) id);
    }

    public static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : instant(row, column);
    }

    /** Returns 0 for a time that is not in the past. */
    public static long secondsSince(ResultSet row, String column, Instant now) throws SQLException {
        return Math.max(0, Duration.between(instant(row, column), now).toSeconds());
    }

    /** Since 1970, at the precision of the databases. */
    public static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /** A parameter for {@code = ANY (?)}. */
    public static Object longs(Collection<Long> values) {
        return values.toArray(Long[]::new);
    }

    public static Object ids(Collection<UUID> values) {
        return values.toArray(UUID[]::new);
    }

    public static Object texts(Collection<String> values) {
        return values.toArray(String[]::new);
    }

    /** The database's time. */
    public Instant time() throws SQLException {
        return first("SELECT CURRENT_TIMESTAMP AS seen_at", row -> instant(row, "seen_at"))
                .orElseThrow();
    }

    void execute(String text) throws SQLException {
        try (PreparedStatement statement = prepare(text)) {
            run(statement::execute);
        }
    }

    /** Runs a statement as it is written. */
    public void verbatim(String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(text);
        }
    }

    public int update(String text, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            return framed ? skipTo(0, statement, statement::execute).getUpdateCount() : statement.executeUpdate();
        }
    }

    /** Inserts a row in a transaction, and returns its generated {@code id}. */
    public long insert(String text, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(spell(text, values), new String[] {"id"})) {
            bind(statement, Arrays.asList(values));
            statement.executeUpdate();
            return all(statement.getGeneratedKeys(), row -> row.getLong(1)).get(0);
        }
    }

    /** Runs in a transaction. */
    public <T> void batch(String text, Collection<T> items, Function<T, List<?>> values) throws SQLException {
        if (items.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = prepare(text)) {
            for (T item : items) {
                bind(statement, values.apply(item));
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    public <T> List<T> list(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            return all(query(statement), mapper);
        }
    }

    public void each(String text, Reader reader, @Nullable Object... values) throws SQLException {
        list(
                text,
                row -> {
                    reader.read(row);
                    return true;
                },
                values);
    }

    /** Runs two statements in one round trip, and returns the rows of the second. */
    public <T> List<T> listLast(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            return all(skipTo(1, statement, statement::execute).getResultSet(), mapper);
        }
    }

    /** Runs a query that is planned anew each time, for the tables' present sizes. */
    public <T> List<T> listUnprepared(String text, Mapper<T> mapper) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String query = spell(text);
            return all(
                    framed
                            ? skipTo(0, statement, () -> statement.execute(query))
                                    .getResultSet()
                            : statement.executeQuery(query),
                    mapper);
        }
    }

    public <T> Optional<T> first(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        return list(text, mapper, values).stream().findFirst();
    }

    /** The names of a query's columns, in lower case. */
    public List<String> columns(String query) throws SQLException {
        try (PreparedStatement statement = prepare(query);
                ResultSet rows = query(statement)) {
            var names = new ArrayList<String>();
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                names.add(rows.getMetaData().getColumnLabel(column).toLowerCase(Locale.ROOT));
            }
            return names;
        }
    }

    public long number(String text, @Nullable Object... values) throws SQLException {
        return first(text, row -> row.getLong(1), values).orElseThrow();
    }

    /** Returns the rows by their first column. */
    public <T> Map<String, T> map(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        return list(text, row -> Map.entry(row.getString(1), mapper.map(row)), values).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private PreparedStatement prepare(String text, @Nullable Object... values) throws SQLException {
        return connection.prepareStatement(spell(text, values));
    }

    private String spell(String text, @Nullable Object... values) {
        String ours = dialect.quote(schema) + ".outbox_";
        String spelt = dialect.spell(text, Arrays.asList(values))
                .replace("\noutbox_", "\n outbox_")
                .replace(" outbox_", " " + ours);
        return framed ? "BEGIN ISOLATION LEVEL READ COMMITTED; " + spelt + "; COMMIT" : spelt;
    }

    private ResultSet query(PreparedStatement statement) throws SQLException {
        return framed ? skipTo(0, statement, statement::execute).getResultSet() : statement.executeQuery();
    }

    private interface Call {
        void run() throws SQLException;
    }

    /** Executes, and steps to one of the results, not counting the frame's. */
    private Statement skipTo(int result, Statement statement, Call execute) throws SQLException {
        run(execute);
        for (int skipped = framed ? -1 : 0; skipped < result; skipped++) {
            statement.getMoreResults();
        }
        return statement;
    }

    @SuppressWarnings("try")
    private void run(Call execute) throws SQLException {
        try {
            execute.run();
        } catch (SQLException e) {
            // The server has skipped the frame's end, and the driver does not know of the transaction.
            try (Undo frame = framed ? () -> verbatim("ROLLBACK") : Undo.NOTHING) {
                throw e;
            }
        }
    }

    private static <T> List<T> all(ResultSet rows, Mapper<T> mapper) throws SQLException {
        try (rows) {
            var all = new ArrayList<T>();
            while (rows.next()) {
                all.add(mapper.map(rows));
            }
            return all;
        }
    }

    private void bind(PreparedStatement statement, List<?> values) throws SQLException {
        int index = 0;
        for (Object value : dialect.parameters(values)) {
            statement.setObject(++index, value);
        }
    }
}

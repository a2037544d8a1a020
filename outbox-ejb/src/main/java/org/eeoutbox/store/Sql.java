package org.eeoutbox.store;

import java.sql.Connection;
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

/** Statements on one connection. */
final class Sql {
    /** The database's time plus a parameter in milliseconds. */
    static final String LATER = "CURRENT_TIMESTAMP + CAST(? AS BIGINT) * INTERVAL '0.001' SECOND";

    /** A lower bound, which lets H2 skip the NULLs at the start of an index. */
    static final String EARLIEST = "TIMESTAMP WITH TIME ZONE '0001-01-01 00:00:00+00'";

    private static final TimeZone UTC = TimeZone.getTimeZone(ZoneOffset.UTC);

    private final Connection connection;
    private final Dialect dialect;

    interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    Sql(Connection connection, Dialect dialect) {
        this.dialect = dialect;
        this.connection = connection;
    }

    static String isDue(String column) {
        return column + " BETWEEN " + EARLIEST + " AND CURRENT_TIMESTAMP";
    }

    // Not getObject with a type, for which Payara searches the driver by reflection at each call.
    static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getTimestamp(column, new GregorianCalendar(UTC, Locale.ROOT)).toInstant();
    }

    static UUID id(ResultSet row) throws SQLException {
        Object id = row.getObject("event_id");
        return id instanceof UUID typed ? typed : UUID.fromString((String) id);
    }

    static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : instant(row, column);
    }

    /** Returns 0 for a time that is not in the past. */
    static long secondsSince(ResultSet row, String column, Instant now) throws SQLException {
        return Math.max(0, Duration.between(instant(row, column), now).toSeconds());
    }

    /** A parameter for {@code = ANY (?)}. */
    static Object longs(Collection<Long> values) {
        return values.toArray(Long[]::new);
    }

    static Object ids(Collection<UUID> values) {
        return values.toArray(UUID[]::new);
    }

    static Object texts(Collection<String> values) {
        return values.toArray(String[]::new);
    }

    /** The database's time. */
    Instant time() throws SQLException {
        return first("SELECT CURRENT_TIMESTAMP AS seen_at", row -> instant(row, "seen_at"))
                .orElseThrow();
    }

    void execute(String text) throws SQLException {
        try (PreparedStatement statement = prepare(text)) {
            statement.execute();
        }
    }

    int update(String text, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            return statement.executeUpdate();
        }
    }

    /** Inserts a row, and returns its generated {@code id}. */
    long insert(String text, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement(dialect.spell(text, Arrays.asList(values)), new String[] {"id"})) {
            bind(statement, Arrays.asList(values));
            statement.executeUpdate();
            return all(statement.getGeneratedKeys(), row -> row.getLong(1)).get(0);
        }
    }

    <T> void batch(String text, Collection<T> items, Function<T, List<?>> values) throws SQLException {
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

    <T> List<T> list(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            return all(statement.executeQuery(), mapper);
        }
    }

    /** Runs statements in one round trip, and returns the rows of the last. */
    <T> List<T> listLast(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(text, values)) {
            bind(statement, Arrays.asList(values));
            statement.execute();
            statement.getMoreResults();
            return all(statement.getResultSet(), mapper);
        }
    }

    /** Runs a query that is planned anew each time, for the tables' present sizes. */
    <T> List<T> listUnprepared(String text, Mapper<T> mapper) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return all(statement.executeQuery(dialect.spell(text, List.of())), mapper);
        }
    }

    <T> Optional<T> first(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        return list(text, mapper, values).stream().findFirst();
    }

    long number(String text, @Nullable Object... values) throws SQLException {
        return first(text, row -> row.getLong(1), values).orElseThrow();
    }

    /** Returns the rows by their first column. */
    <T> Map<String, T> map(String text, Mapper<T> mapper, @Nullable Object... values) throws SQLException {
        return list(text, row -> Map.entry(row.getString(1), mapper.map(row)), values).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private PreparedStatement prepare(String text, @Nullable Object... values) throws SQLException {
        return connection.prepareStatement(dialect.spell(text, Arrays.asList(values)));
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

package org.eeoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows for the end of the log, which get their positions and their {@code logged_at} from the head. */
public record LogRows(List<Column<?>> columns) {
    /** Gives out a number of positions. */
    public static final String ADVANCE_HEAD =
            "UPDATE outbox_head SET last_position = last_position + ?, logged_at = GREATEST(logged_at, CURRENT_TIMESTAMP) WHERE id = 1";

    void appendAsBatch(Sql sql) throws SQLException {
        sql.update(ADVANCE_HEAD, size());
        Map.Entry<Long, Instant> head = sql.first(
                        "SELECT last_position, logged_at FROM outbox_head",
                        row -> Map.entry(row.getLong(1), Sql.instant(row, "logged_at")))
                .orElseThrow();
        sql.batch(
                insert() + " VALUES (?, ?" + ", ?".repeat(columns.size()) + ")",
                IntStream.range(0, size()).boxed().toList(),
                row -> Stream.concat(
                                Stream.of(head.getKey() - size() + 1 + row, head.getValue()),
                                columns.stream().map(column -> column.values().get(row)))
                        .toList());
    }

    /**
     * For PostgreSQL, where one statement with an array for each column costs less than a statement for each row. It takes
     * the head's lock once all its values have arrived, and travels with the commit, so a node that freezes does not keep the lock.
     */
    void appendAsArraysAndCommit(Sql sql) throws SQLException {
        var selected = new ArrayList<>(List.of("h.last_position + generate_series(1 - ?, 0)", "h.logged_at"));
        var values = new ArrayList<@Nullable Object>(List.of(size(), size()));
        for (Column<?> column : columns) {
            Object first = column.values().get(0);
            if (column.values().stream().allMatch(value -> Objects.equals(value, first))) {
                selected.add("?");
                values.add(first);
            } else if (column.type() == Instant.class) {
                selected.add("TIMESTAMPTZ 'epoch' + unnest(?) * INTERVAL '1 microsecond'");
                values.add(column.values().stream()
                        .mapToLong(time -> Sql.micros((Instant) requireNonNull(time)))
                        .toArray());
            } else {
                selected.add("unnest(?)");
                values.add(column.values().toArray((Object[]) Array.newInstance(column.type(), 0)));
            }
        }
        String append = "WITH h AS (%s RETURNING *) %s SELECT %s FROM h; COMMIT"
                .formatted(ADVANCE_HEAD, insert(), String.join(", ", selected));
        if (sql.update(append, values.toArray()) != size()) {
            throw new SQLException("The table outbox_head has been emptied");
        }
    }

    private int size() {
        return columns.get(0).values().size();
    }

    private String insert() {
        return columns.stream()
                .map(Column::name)
                .collect(Collectors.joining(", ", "INSERT INTO outbox_log (log_position, logged_at, ", ")"));
    }
}

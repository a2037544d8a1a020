package org.eeoutbox.internal.jdbc;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One column of the rows that are inserted together. Its type is {@code Long}, {@code UUID}, {@code String}, {@code byte[]} or {@code Instant}. */
public record Column<T>(String name, Class<T> type, List<? extends @Nullable T> values) {
    /** The position and the time come before these columns. */
    static String insertIntoLog(List<Column<?>> columns) {
        return columns.stream()
                .map(Column::name)
                .collect(Collectors.joining(", ", "INSERT INTO outbox_log (log_position, logged_at, ", ")"));
    }
}

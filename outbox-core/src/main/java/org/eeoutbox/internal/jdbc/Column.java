package org.eeoutbox.internal.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of the rows that are inserted together. Its type is {@code Long}, {@code UUID}, {@code String}, {@code byte[]} or {@code Instant}. */
public record Column<T>(String name, Class<T> type, List<? extends @Nullable T> values) {}

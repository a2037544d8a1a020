package org.eeoutbox.status;

import java.util.List;
import java.util.function.ToLongFunction;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/**
 * Asks for part of a list.
 *
 * @param after the {@link Page#next} of the part before; null for the first
 */
public record Paging(@Nullable String after, int limit) {
    public static final int MAX_LIMIT = 1000;

    public Paging {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new OutboxException("The limit must be from 1 to " + MAX_LIMIT);
        }
        if (after != null && !after.matches("-?\\d{1,18}")) {
            throw new OutboxException("The cursor " + Text.quote(after) + " is not the \"next\" of an earlier page");
        }
    }

    public long afterOr(long start) {
        return after == null ? start : Long.parseLong(after);
    }

    /** Makes the page from rows that were read with a limit of one more. */
    public <T> Page<T> of(List<T> rows, ToLongFunction<T> cursor) {
        return rows.size() <= limit
                ? new Page<>(rows, null)
                : new Page<>(rows.subList(0, limit), Long.toString(cursor.applyAsLong(rows.get(limit - 1))));
    }
}

package org.eeoutbox.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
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
        if (after != null && !after.matches("-?\\d{1,18}(\\.([0-9a-f]{2}){0,1100})?")) {
            throw new OutboxException("The cursor " + Text.quote(after) + " is not the \"next\" of an earlier page");
        }
    }

    public long afterOr(long start) {
        return after == null ? start : Long.parseLong(after.split("\\.", -1)[0]);
    }

    /** What tells apart the rows that share the cursor's number, in a list that has such. */
    public String tie() {
        return after == null ? "" : new String(HexFormat.of().parseHex(after.replaceFirst("[^.]*\\.?", "")), UTF_8);
    }

    /** Makes the page from rows that were read with a limit of one more. */
    public <T> Page<T> of(List<T> rows, ToLongFunction<T> cursor) {
        return of(rows, cursor, row -> "");
    }

    public <T> Page<T> of(List<T> rows, ToLongFunction<T> cursor, Function<T, String> tie) {
        if (rows.size() <= limit) {
            return new Page<>(rows, null);
        }
        T last = rows.get(limit - 1);
        String more = HexFormat.of().formatHex(tie.apply(last).getBytes(UTF_8));
        return new Page<>(rows.subList(0, limit), cursor.applyAsLong(last) + (more.isEmpty() ? "" : "." + more));
    }
}

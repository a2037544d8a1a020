package org.eeoutbox.internal.log;

import java.util.List;
import java.util.function.ToIntFunction;
import org.eeoutbox.internal.node.TooLarge;

/** Cuts a list of rows to a number of bytes, before their payloads are loaded. */
public final class Sizes {
    private Sizes() {}

    /** Returns the first items that together stay within the limit. */
    public static <T> List<T> fitting(List<T> items, ToIntFunction<T> size, long maxBytes) {
        int count = 0;
        for (long bytes = 0; count < items.size(); count++) {
            bytes += size.applyAsInt(items.get(count));
            if (bytes > maxBytes) {
                break;
            }
        }
        if (count == 0 && !items.isEmpty()) {
            throw new TooLarge(size.applyAsInt(items.get(0)));
        }
        return items.subList(0, count);
    }

    /** Returns the first items up to the one that reaches the limit, so that an item of any size gets its turn. */
    public static <T> List<T> within(List<T> items, ToIntFunction<T> size, long maxBytes) {
        int count = 0;
        for (long bytes = 0; count < items.size() && bytes < maxBytes; count++) {
            bytes += size.applyAsInt(items.get(count));
        }
        return items.subList(0, count);
    }
}

package org.eeoutbox.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.zip.CRC32;

/**
 * Where a route sends to.
 *
 * @param isTopic whether the route says {@code topic:} and not {@code queue:}
 * @param groupBy what a message group is made of: {@code key}, {@code type}, {@code tenant} or header names; empty for
 *     no groups
 * @param mayDrop whether the route accepts a destination that does not keep every message
 * @param selectors all that the queue's consumers have been seen with
 */
public record Target(String name, boolean isTopic, List<String> groupBy, boolean mayDrop, List<String> selectors) {
    private static final int BUCKETS = 1024;

    /** A broker remembers every group that it has seen, so keys share a fixed number of them. */
    public static String groupOf(String key) {
        var hash = new CRC32();
        hash.update(key.getBytes(UTF_8));
        return Long.toString(hash.getValue() % BUCKETS);
    }
}

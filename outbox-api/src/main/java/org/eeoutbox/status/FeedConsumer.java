package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reader of the feed, who has a token.
 *
 * @param topics null for all, and likewise the tenants
 * @param position how far it has read; null until it does
 * @param behind how many of its events come after that, or else after its token was made, counted up to {@link #MAX_BEHIND}
 * @param more whether the count stopped short of the head
 * @param behindSince when the first of them was logged
 * @param gone whether retention has removed some of them
 */
public record FeedConsumer(
        String name,
        @Nullable List<String> topics,
        @Nullable List<String> tenants,
        Instant createdAt,
        @Nullable Instant readAt,
        @Nullable Long position,
        long behind,
        boolean more,
        @Nullable Instant behindSince,
        boolean gone) {
    public static final int MAX_BEHIND = 10_000;
}

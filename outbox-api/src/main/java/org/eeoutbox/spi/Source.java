package org.eeoutbox.spi;

import org.jspecify.annotations.Nullable;

/**
 * Where a receiver takes messages from.
 *
 * @param isTopic whether the settings say {@code topic:} and not {@code queue:}
 * @param subscriber a name for a durable subscription, of letters, digits and underscores; the same on all nodes
 * @param position the {@link Subscription#position} of the last batch that is in the log
 */
public record Source(
        String name,
        boolean isTopic,
        String subscriber,
        @Nullable String position) {}

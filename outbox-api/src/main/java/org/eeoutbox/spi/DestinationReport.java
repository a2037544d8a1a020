package org.eeoutbox.spi;

import java.util.Set;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/**
 * What a broker tells of a destination.
 *
 * @param flaw why it would accept a message and not keep it, as a clause; null if nothing is known
 * @param concern what an operator should know, but that does not stop the sending, as a sentence
 * @param messages how many are on the queue; negative if that is not known
 * @param selectors those of the queue's consumers, in Artemis's syntax
 */
public record DestinationReport(
        @Nullable String flaw, @Nullable String concern, long messages, int consumers, Set<String> selectors) {
    public static final DestinationReport NOTHING_KNOWN = ofQueue(-1, 0);

    public static DestinationReport ofQueue(long messages, int consumers) {
        return new DestinationReport(null, null, messages, consumers, Set.of());
    }

    /** Throws if the queue has a consumer, which may be a frozen node that holds earlier messages of a key. */
    public void requireNoConsumer(String queue) {
        if (consumers > 0) {
            throw new OutboxException(
                    "The queue " + queue
                            + " has another consumer, with which the order could not hold. It may be a node that has yet to be cut off");
        }
    }

    public static DestinationReport flawed(String flaw) {
        return new DestinationReport(flaw, null, -1, 0, Set.of());
    }
}

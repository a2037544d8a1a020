package org.eeoutbox.internal.lane;

import java.time.Duration;
import org.eeoutbox.internal.rules.Failure;
import org.jspecify.annotations.Nullable;

/** What became of one entry of a batch. */
public sealed interface Outcome {
    Entry entry();

    /** Whether it is done, and was not merely skipped. */
    default boolean wasSent() {
        return this instanceof Done && (entry().kind() == Entry.Kind.SEND || entry().kind() == Entry.Kind.APPLIED);
    }

    /** The broker or the consumer has it, or it was not to be sent. A repeat is one that they already had. */
    record Done(Entry entry, boolean repeat) implements Outcome {
        public Done(Entry entry) {
            this(entry, false);
        }
    }

    /** It waits for an earlier event of its key. */
    record Held(Entry entry) implements Outcome {}

    /** A handler is still at it. It is looked at again soon, and spends nothing. */
    record Running(Entry entry) implements Outcome {}

    /** It is to blame. Without a delay it is parked. */
    record Failed(Entry entry, Failure failure, @Nullable Duration retryIn) implements Outcome {}

    /** Its consumer used to take its type. It is kept for an operator, and its key goes on. */
    record Missed(Entry entry) implements Outcome {}
}

package org.eeoutbox.store;

import java.time.Duration;
import org.eeoutbox.rules.Failure;
import org.jspecify.annotations.Nullable;

/** What became of one entry of a batch. */
public sealed interface Outcome {

    Entry entry();

    /** The broker has it, or it was not to be sent. A repeat is one that the broker already had. */
    record Done(Entry entry, boolean repeat) implements Outcome {
        public Done(Entry entry) {
            this(entry, false);
        }
    }

    /** It waits for an earlier event of its key. */
    record Held(Entry entry) implements Outcome {}

    /** It is to blame. Without a delay it is parked. */
    record Failed(Entry entry, Failure failure, @Nullable Duration retryIn) implements Outcome {}
}

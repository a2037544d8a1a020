package org.eeoutbox.store;

import java.time.Duration;
import org.eeoutbox.rules.Failure;
import org.jspecify.annotations.Nullable;

/** What became of one entry of a batch. */
public sealed interface Outcome {

    Entry entry();

    /** The broker has it, or it was not to be sent. */
    record Done(Entry entry) implements Outcome {}

    /** It waits for an earlier event of its key. */
    record Held(Entry entry) implements Outcome {}

    /** It is to blame. Without a delay it is parked. */
    record Failed(Entry entry, Failure failure, @Nullable Duration retryIn) implements Outcome {}
}

package org.eeoutbox.internal.relay;

import java.util.Optional;
import java.util.concurrent.Executor;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A topic's next batch, read while the present one is with the broker.
 *
 * <p>It is handed on only by a turn that has recorded all of its events as sent, so no held row can have appeared for its keys
 * unless the cursor has moved again.
 */
final class ReadAhead {
    private final TopicLane from;
    private volatile @Nullable Batch batch;

    private ReadAhead(TopicLane from) {
        this.from = from;
    }

    static ReadAhead start(Batches batches, Executor threads, TopicLane from, int maxEvents, long maxBytes) {
        var ahead = new ReadAhead(from);
        threads.execute(() -> {
            try {
                ahead.batch = batches.fromLog(from, maxEvents, maxBytes);
            } catch (OutboxException e) {
                // The next turn reads for itself, and reports the failure.
                ahead.batch = null;
            }
        });
        return ahead;
    }

    /** Returns nothing unless it is ready and still true. What a held event waits for may have been sent meanwhile. */
    Optional<Batch> take(TopicLane lane, int limit) {
        return Optional.ofNullable(batch)
                .filter(read -> lane.cursor() == from.cursor() && lane.erasures() == from.erasures())
                .filter(read -> !read.entries().isEmpty() && read.entries().size() <= limit)
                .filter(read -> read.entries().stream().noneMatch(entry -> entry.kind() == Entry.Kind.BEHIND));
    }
}

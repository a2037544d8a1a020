package org.eeoutbox.relay;

import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Entry;
import org.eeoutbox.store.Lane;
import org.jspecify.annotations.Nullable;

/**
 * A topic's next batch, read while the present one is with the broker.
 *
 * <p>It is handed on only by a turn that has recorded all of its events as sent, so no held row can have appeared for its keys
 * unless the cursor has moved again.
 */
final class ReadAhead {
    private final Lane from;
    private volatile @Nullable Batch batch;

    private ReadAhead(Lane from) {
        this.from = from;
    }

    static ReadAhead start(Node node, Lane from, int limit) {
        var ahead = new ReadAhead(from);
        node.threads().execute(() -> {
            try {
                ahead.batch =
                        node.store().batches().fromLog(from, limit, node.relay().batchBytes());
            } catch (OutboxException e) {
                // The next turn reads for itself, and reports the failure.
                ahead.batch = null;
            }
        });
        return ahead;
    }

    /** Returns nothing unless it is ready and still true. What a held event waits for may have been sent meanwhile. */
    Optional<Batch> take(Lane lane, int limit) {
        return Optional.ofNullable(batch)
                .filter(read -> lane.cursor() == from.cursor() && lane.erasures() == from.erasures())
                .filter(read -> !read.entries().isEmpty() && read.entries().size() <= limit)
                .filter(read -> read.entries().stream().noneMatch(entry -> entry.kind() == Entry.Kind.BEHIND));
    }
}

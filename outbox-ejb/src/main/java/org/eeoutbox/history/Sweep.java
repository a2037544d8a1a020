package org.eeoutbox.history;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.eeoutbox.config.HistorySettings;
import org.eeoutbox.relay.Clock;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Partitions;
import org.eeoutbox.store.Purge;
import org.eeoutbox.store.Store;
import org.eeoutbox.store.Upkeep;

/** One round of archiving and removing, under the lease that keeps other nodes from doing the same. */
final class Sweep {
    private static final Duration LEASE = Duration.ofMinutes(2);
    private static final Duration RENEW_AFTER = Duration.ofSeconds(10);
    private static final Duration LEAST_INBOX_GRACE = Duration.ofDays(7);

    private final Store store;
    private final Upkeep upkeep;
    private final HistorySettings settings;
    private final Purge purge;
    private final Memory memory;
    private final BooleanSupplier stopping;
    private final UUID token = UUID.randomUUID();
    private long renewedAt;

    /** It asks between its steps whether the node is stopping. */
    Sweep(Store store, Purge purge, Memory memory, HistorySettings settings, BooleanSupplier stopping) {
        this.purge = purge;
        this.memory = memory;
        this.store = store;
        this.settings = settings;
        this.stopping = stopping;
        upkeep = store.upkeep();
    }

    /** Throws a {@link CancellationException} if the node stops or loses the lease. */
    void run(boolean partitioned) throws IOException {
        renewedAt = Clock.SYSTEM.nanos();
        if (!upkeep.hold(token, LEASE)) {
            return;
        }
        try {
            Instant now = upkeep.time();
            if (settings.keepAudit() != null) {
                Instant before = now.minus(settings.keepAudit());
                walk(after -> purge.audit(after, before));
                purge.endedResends(before);
            }
            repeat(purge::expiredInbox);
            if (settings.keepInbox() != null) {
                Instant before = now.minus(settings.keepInbox());
                repeat(() -> purge.foreignInbox(before));
            }
            if (settings.keep() != null) {
                removeEvents(lastToRemove(now.minus(settings.keep()), partitioned), settings.keep(), partitioned);
            }
        } finally {
            upkeep.release(token);
        }
    }

    private long lastToRemove(Instant cold, boolean partitioned) throws IOException {
        if (settings.archive() == null) {
            // Whole months, or a partition would be empty by the time that it could be dropped.
            return upkeep.lastBefore(
                    partitioned
                            ? cold.atOffset(ZoneOffset.UTC)
                                    .withDayOfMonth(1)
                                    .truncatedTo(ChronoUnit.DAYS)
                                    .toInstant()
                            : cold);
        }
        var archive = new Archive(upkeep, memory, settings.archive(), this::checkpoint);
        for (Optional<Upkeep.Month> month = upkeep.nextMonth(cold); month.isPresent(); month = upkeep.nextMonth(cold)) {
            archive.write(month.get());
            upkeep.archived(month.get(), token);
        }
        return Math.min(store.log().extent().archived(), upkeep.lastBefore(cold));
    }

    private void removeEvents(long through, Duration keep, boolean partitioned) {
        Duration inboxGrace = Collections.max(List.of(keep, LEAST_INBOX_GRACE));
        List<Partitions.Partition> whole = partitioned ? store.partitions().finished(through) : List.of();
        LongPredicate dropped = position -> whole.stream().anyMatch(partition -> partition.holds(position));
        for (String topic : purge.topics()) {
            walk(after -> purge.events(topic, after, through, inboxGrace, dropped));
        }
        whole.forEach(store.partitions()::drop);
    }

    private void walk(LongFunction<Optional<Long>> step) {
        for (Optional<Long> after = Optional.of(0L); after.isPresent(); after = step.apply(after.get())) {
            checkpoint();
        }
    }

    private void repeat(BooleanSupplier step) {
        do {
            checkpoint();
        } while (step.getAsBoolean());
    }

    private void checkpoint() {
        if (stopping.getAsBoolean()) {
            throw new CancellationException();
        }
        if (Clock.SYSTEM.hasPassed(RENEW_AFTER, renewedAt)) {
            renewedAt = Clock.SYSTEM.nanos();
            if (!upkeep.hold(token, LEASE)) {
                throw new CancellationException();
            }
        }
    }
}

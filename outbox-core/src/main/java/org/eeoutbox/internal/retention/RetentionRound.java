package org.eeoutbox.internal.retention;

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
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.status.Step;

/** One round of archiving and removing, under the lease that keeps other nodes from doing the same. */
final class RetentionRound {
    private static final Lease LEASE = new Lease("outbox_history");
    private static final Duration LEASE_LENGTH = Duration.ofMinutes(2);
    private static final Duration RENEW_AFTER = Duration.ofSeconds(10);
    private static final Duration LEAST_INBOX_GRACE = Duration.ofDays(7);

    private final Database database;
    private final HistorySettings settings;
    private final OldRows old;
    private final Memory memory;
    private final BooleanSupplier stopping;
    private final UUID token;
    private long renewedAt = Clock.SYSTEM.nanos();

    /** It asks between its steps whether the node is stopping. */
    RetentionRound(
            Database database,
            UUID token,
            OldRows old,
            Memory memory,
            HistorySettings settings,
            BooleanSupplier stopping) {
        this.database = database;
        this.token = token;
        this.old = old;
        this.memory = memory;
        this.settings = settings;
        this.stopping = stopping;
    }

    /** Returns the token for a round, or nothing while another node is at work. */
    static Optional<UUID> claim(Database database) {
        UUID token = UUID.randomUUID();
        return database.autoCommit(sql -> LEASE.take(sql, new Where("id = 1"), Lease.heldBy(token, LEASE_LENGTH)))
                ? Optional.of(token)
                : Optional.empty();
    }

    /** Throws a {@link CancellationException} if the node stops or loses the lease. */
    void run(boolean partitioned) throws IOException {
        try {
            Instant now = database.time();
            if (settings.keepAudit() != null) {
                Instant before = now.minus(settings.keepAudit());
                walk(after -> old.audit(after, before));
                old.endedResends(before);
            }
            walk(after -> old.expiredInbox());
            if (settings.keepInbox() != null) {
                Instant before = now.minus(settings.keepInbox());
                walk(after -> old.foreignInbox(before));
            }
            if (settings.keep() != null) {
                removeEvents(lastToRemove(now.minus(settings.keep()), partitioned), settings.keep(), partitioned);
            }
        } finally {
            database.autoCommit(sql -> LEASE.release(sql, new Where("id = 1"), token));
        }
    }

    private long lastBefore(Instant time) {
        return database.transaction(sql -> Log.lastBefore(sql, time));
    }

    private long lastToRemove(Instant cold, boolean partitioned) throws IOException {
        if (settings.archive() == null) {
            // Whole months, or a partition would be empty by the time that it could be dropped.
            return lastBefore(
                    partitioned
                            ? cold.atOffset(ZoneOffset.UTC)
                                    .withDayOfMonth(1)
                                    .truncatedTo(ChronoUnit.DAYS)
                                    .toInstant()
                            : cold);
        }
        var months = new ArchiveMonths(database);
        var archive = new Archive(months, memory, settings.archive(), this::checkpoint);
        for (Optional<ArchiveMonths.Month> month = months.nextMonth(cold);
                month.isPresent();
                month = months.nextMonth(cold)) {
            archive.write(month.get());
            months.archived(month.get(), token);
        }
        return Math.min(months.archivedThrough(), lastBefore(cold));
    }

    private void removeEvents(long through, Duration keep, boolean partitioned) {
        Duration inboxGrace = Collections.max(List.of(keep, LEAST_INBOX_GRACE));
        var partitions = new Partitions(database);
        List<Partitions.Partition> whole = partitioned ? partitions.finished(through) : List.of();
        LongPredicate dropped = position -> whole.stream().anyMatch(partition -> partition.holds(position));
        for (Optional<String> next = old.topicAfter(null); next.isPresent(); next = old.topicAfter(next.get())) {
            String topic = next.get();
            walk(after -> old.events(topic, after, through, inboxGrace, dropped));
        }
        whole.forEach(partitions::drop);
    }

    private void walk(LongFunction<Step> step) {
        Step.all(after -> {
            checkpoint();
            return step.apply(after);
        });
    }

    private void checkpoint() {
        if (stopping.getAsBoolean()) {
            throw new CancellationException();
        }
        if (Clock.SYSTEM.hasPassed(RENEW_AFTER, renewedAt)) {
            renewedAt = Clock.SYSTEM.nanos();
            if (!database.autoCommit(
                    sql -> LEASE.write(sql, new Where("id = 1"), token, Lease.heldBy(token, LEASE_LENGTH)))) {
                throw new CancellationException();
            }
        }
    }
}

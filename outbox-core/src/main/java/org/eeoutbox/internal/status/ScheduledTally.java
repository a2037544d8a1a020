package org.eeoutbox.internal.status;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Counts scheduled events a slice at a time, while there are too many for one request and someone asks for them. */
public final class ScheduledTally {
    private static final int SLICE = 20_000;
    private static final Duration REST = Duration.ofMinutes(1);
    private static final String COUNT = """
            SELECT topic, tenant, COUNT(CASE WHEN wait_until > CURRENT_TIMESTAMP THEN 1 END), COUNT(*), MAX(seq)
            FROM (SELECT seq, topic, tenant, wait_until FROM outbox_pending WHERE seq > ? ORDER BY seq LIMIT ?) slice
            GROUP BY topic, tenant""";

    private final Database database;
    private final Map<Owner, Long> sofar = new HashMap<>();
    private long after;
    private volatile Map<Owner, Long> last = Map.of();
    private volatile boolean wanted;
    private volatile long restsUntil = System.nanoTime();

    private record Owner(String topic, @Nullable String tenant) {}

    private record Part(Owner owner, long scheduled, long rows, long lastSeq) {}

    ScheduledTally(Database database) {
        this.database = database;
    }

    /** Raises counts that were cut short to those of the last whole count. */
    void correct(Map<String, Counts> counts, Tenants tenants, boolean exact) {
        if (exact) {
            last = Map.of();
            return;
        }
        wanted = true;
        Set<String> only = tenants.only();
        var byTopic = new HashMap<String, Long>();
        last.forEach((owner, events) -> {
            if (only == null || (owner.tenant() != null && only.contains(owner.tenant()))) {
                byTopic.merge(owner.topic(), events, Long::sum);
            }
        });
        byTopic.forEach((topic, events) -> {
            long missing = events - counts.getOrDefault(topic, Counts.NONE).scheduled();
            counts.merge(topic, new Counts(Math.max(0, missing), 0, 0, 0, 0, 0, 0), Counts::plus);
        });
    }

    public boolean isDue() {
        return wanted && System.nanoTime() - restsUntil >= 0;
    }

    /** Counts the next slice. */
    public synchronized void step() {
        long rows = 0;
        for (Part part : database.transaction(sql -> sql.list(
                COUNT,
                row -> new Part(
                        new Owner(row.getString(1), row.getString(2)), row.getLong(3), row.getLong(4), row.getLong(5)),
                after,
                SLICE))) {
            sofar.merge(part.owner(), part.scheduled(), Long::sum);
            rows += part.rows();
            after = Math.max(after, part.lastSeq());
        }
        if (rows < SLICE) {
            last = Map.copyOf(sofar);
            sofar.clear();
            after = 0;
            wanted = false;
            restsUntil = System.nanoTime() + REST.toNanos();
        }
    }
}

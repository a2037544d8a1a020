package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A store on a new database, and a relay played by hand. */
abstract class StoreRig {
    static final Duration LONG = Duration.ofHours(1);
    static final Actor ANN = new Actor("ann", Tenants.ALL, "because");

    Tables tables;
    TenantPool tenants;
    Store store;

    abstract Database newDatabase();

    @BeforeEach
    void open() {
        tables = new Tables(newDatabase());
        // No statement of the store's may depend on where a connection looks for tables.
        tenants = new TenantPool(tables.pool());
        store = Store.open(tenants.dataSource(), true);
        tenants.turn();
    }

    @AfterEach
    void close() {
        tables.close();
    }

    Moved move() {
        return store.move(1000, 1 << 20);
    }

    List<String> log() {
        return tables.rows("SELECT log_position, payload FROM outbox_log ORDER BY log_position");
    }

    Claim claim(Duration length) {
        return store.leases("node", length)
                .claim(store.due("t", "node").orElseThrow())
                .orElseThrow();
    }

    Batch batchOf(Claim lease) {
        return lease.due().heldDue()
                ? store.batches().fromHeld(lease.lane(), 100, 1 << 20)
                : store.batches().fromLog(lease.due(), lease.lane().cursor(), 100, 1 << 20);
    }

    /** Takes a turn in which the named payload is parked and everything else that may be sent is. */
    List<String> turn(String bad) {
        Claim lease = claim(LONG);
        Batch batch = batchOf(lease);
        var outcomes = new ArrayList<Outcome>();
        var sent = new ArrayList<String>();
        for (Entry entry : batch.entries()) {
            String payload = entry.event().payload() == null
                    ? ""
                    : entry.event().payload().text();
            if (entry.kind() == Entry.Kind.BEHIND) {
                outcomes.add(new Outcome.Held(entry));
            } else if (payload.equals(bad)) {
                outcomes.add(new Outcome.Failed(entry, Failure.of("no good"), null));
            } else {
                outcomes.add(new Outcome.Done(entry));
                sent.add(entry.kind() == Entry.Kind.SKIP ? "skip " + payload : payload);
            }
        }
        assertThat(store.settle(lease, lease.due().heldDue(), new Settlement(outcomes, 100, null)))
                .isTrue();
        return sent;
    }

    /** Leaves 1 parked, with 2 and 3 held behind it. */
    UUID parkFirstOfThree() {
        tables.publish("t", "k", 1);
        move();
        turn("1");
        tables.publish("t", "k", 2, 3);
        move();
        assertThat(turn(null)).isEmpty();
        assertThat(store.due().all()).isEmpty();
        return tables.idOf("1");
    }
}

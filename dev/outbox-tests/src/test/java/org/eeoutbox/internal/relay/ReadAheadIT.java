package org.eeoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.ReadAhead;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;

class ReadAheadIT {
    @Test
    void aBatchIsNotUsedAfterAnErasureOrAnotherNodesTurn() {
        try (var tables = new Tables(Postgres.shared().newDatabase())) {
            Store store = Store.open(tables.pool(), true);
            tables.publish("t", "k", 1, 2);
            store.move(10, 1000);
            DueLane due = store.due("t", "node").orElseThrow();
            Lane lane = due.lane();
            var ahead = new ReadAhead(0, lane.revision(), () -> store.batches().fromLog(due, 0, 10, 1000));

            assertThat(ahead.take(lane, 10)).isPresent();
            assertThat(ahead.take(lane, 1)).isEmpty();
            assertThat(new ReadAhead(1, lane.revision(), () -> store.batches().fromLog(due, 1, 10, 1000))
                            .take(lane, 10))
                    .isEmpty();
            store.erasures().step(ErasureTarget.ofKeys("k"), 0, new Actor("ann", Tenants.ALL, "asked"));
            assertThat(ahead.take(store.due("t", "node").orElseThrow().lane(), 10))
                    .isEmpty();
        }
    }
}

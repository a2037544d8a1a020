package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.eeoutbox.config.Settings;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Troubles;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Store;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;

class ReadAheadIT {
    @Test
    void aBatchIsNotUsedAfterAnErasureOrAnotherNodesTurn() {
        try (var tables = new Tables(Postgres.shared().newDatabase())) {
            Store store = Store.open(tables.pool(), true);
            Settings settings = Settings.read(Map.of("outbox.broker.url", "none"), "test");
            var node = new Node(
                    settings,
                    store,
                    Map.of(),
                    name -> Optional.empty(),
                    Runnable::run,
                    Clock.SYSTEM,
                    new Random(1),
                    new Observer() {},
                    new Troubles(),
                    new Memory());
            tables.publish("t", "k", 1, 2);
            store.move(10, 1000);
            Lane lane = store.lanes().due("t", "node").orElseThrow();
            ReadAhead ahead = ReadAhead.start(node, lane, 10);

            assertThat(ahead.take(lane, 10)).isPresent();
            assertThat(ahead.take(lane, 1)).isEmpty();
            assertThat(ahead.take(lane.after(1), 10)).isEmpty();
            store.erasures().step(ErasureTarget.ofKeys("k"), 0, RelayRig.ANN);
            assertThat(ahead.take(store.lanes().due("t", "node").orElseThrow(), 10))
                    .isEmpty();
        }
    }
}

package org.eeoutbox.consumers;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Test;

/** The factory is a stand-in, since GlassFish fails its threads only for a few milliseconds of a deployment. */
class FailedThreadsIT extends ConsumerRig {
    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    @Test
    void theRelayGoesOnAfterThreadsThatEndedBeforeTheirTasks() {
        var made = new AtomicInteger();
        ThreadFactory failsAtFirst = task -> new Thread(made.incrementAndGet() <= 20 ? () -> {} : task);
        publish(1, 3, 1);

        Outbox node = closeLater(
                LocalNode.of(handlers(tables, "stock"), Map.of(), null, List.of("broker.url=none"), failsAtFirst));
        closeLater(LocalNode.tick(node));

        expect("stock", 1, 2, 3);
    }
}

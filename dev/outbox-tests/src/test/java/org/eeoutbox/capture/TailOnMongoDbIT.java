package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("x86")
class TailOnMongoDbIT extends TailContract<MongoOrigin> {
    @Override
    DatabaseServer logServer() {
        return Postgres.shared();
    }

    @Override
    MongoOrigin newOrigin() {
        return new MongoOrigin();
    }

    /** The stream would deliver that row before it ends. */
    @Override
    void beforeDroppingHistory() {}

    @Test
    void trueStatusACollectionThatIsDroppedWhileItIsReadIsReported() throws Exception {
        start();
        expectRange(0);
        origin.dropHistory();
        origin.write(2, 2);
        log.awaitReceiverStall(CAPTURE, 1, "lost its place");
    }

    @Test
    void aServerWithoutChangeStreamsIsNamedAtStart() {
        String alone = MongoOrigin.start();
        assertThatThrownBy(() -> start("capture.orders.from=" + alone + "shop.outboxevent"))
                .hasMessageContaining("only as a replica set");
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void neverLostAndInOrderToKafkaThroughKills() throws Exception {
        CaptureKills.run(database, log, Map.of("orders", origin), "relay");
    }
}

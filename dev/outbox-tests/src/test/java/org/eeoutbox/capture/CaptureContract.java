package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What holds for every kind of source. */
abstract class CaptureContract<O extends Origin> extends CaptureRig<O> {
    @Test
    void neverLostOrRepeatedWhenANodeStopsWithinATransactionAndAnotherTakesOver() throws Exception {
        AutoCloseable first = start("relay.batch-events=10");
        origin.write(1, 2);
        awaitLogged(2);
        AutoCloseable second = start("relay.batch-events=10");
        link.delay(Duration.ofMillis(2));
        writeInBulk(3, 3000);
        origin.write(3001, 3010);
        for (AutoCloseable node : List.of(first, second)) {
            awaitLogged((int) logged() + 20);
            node.close();
        }
        assertThat(logged()).as("both stopped within the transaction").isLessThan(3000);

        link.restore();
        start();
        expectRange(3010);
        assertThat(log.rows("SELECT DISTINCT topic, event_type, source, origin FROM outbox_log"))
                .containsExactly(origin.topic() + " OrderPlaced /orders null");
        assertThat(log.rows("SELECT event_key FROM outbox_log WHERE payload = '205'"))
                .containsExactly("5");
    }

    void writeInBulk(int from, int to) throws Exception {
        origin.write(from, to);
    }

    @Test
    void neverRepeatedWhenTheAnswerToAnAppendsCommitIsLost() throws Exception {
        start();
        var appending = ThreadLocal.withInitial(() -> false);
        var lost = new AtomicBoolean();
        link.onRequest(request -> {
            // On PostgreSQL the insert and its commit are one request.
            appending.set(appending.get() || request.contains("outbox_log (log_position"));
            if (appending.get() && request.contains("COMMIT") && !lost.getAndSet(true)) {
                link.freezeReplies();
            }
        });
        origin.write(1, 50);
        awaitLogged(1);
        assertThat(lost).isTrue();
        link.drop();
        link.restore();
        expectRange(50);
    }
}

package org.eeoutbox.internal.receive;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.HandClock;
import org.eeoutbox.internal.lane.Pacing;
import org.eeoutbox.internal.lane.TestDatabase;
import org.eeoutbox.internal.rules.RawEvent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReceiverTest {
    private final Database database = TestDatabase.open();
    private final Settings settings = Settings.read(
            Map.of("outbox.broker.url", "tcp://127.0.0.1:1", "outbox.receive.t.from", "queue:in"), "test");
    private final List<String> steps = new ArrayList<>();
    private int available;
    private RuntimeException failure;

    /** Its position is the number of messages that it has given. */
    private final class Counting implements SourceReader {
        private int given;

        Counting(String position) {
            given = position == null ? 0 : Integer.parseInt(position);
        }

        @Override
        public Received next(Duration wait) {
            if (failure != null) {
                throw failure;
            }
            if (given == available) {
                return null;
            }
            Payload payload = Payload.of("" + ++given, Payload.JSON);
            return new Received(
                    new RawEvent(UUID.randomUUID(), "t", "T", "/test", "k", null, null, null, null, payload), null, 1);
        }

        @Override
        public String position() {
            return "" + given;
        }

        @Override
        public void acknowledge() {
            steps.add("acknowledged " + log());
        }

        @Override
        public void close() {
            steps.add("closed");
        }
    }

    @BeforeEach
    void addRows() {
        run("INSERT INTO outbox_receiver (topic, name, kind, address) VALUES ('t', 't', 'BROKER', 'queue:in')");
        run("INSERT INTO outbox_lane (kind, topic, target) VALUES ('CONSUMER', 't', 'stock')");
    }

    private void run(String statement) {
        database.autoCommit(sql -> sql.update(statement));
    }

    private List<String> rows(String query) {
        return database.autoCommit(sql -> sql.list(query, row -> row.getString(1)));
    }

    private List<String> log() {
        return rows("SELECT payload FROM outbox_log ORDER BY log_position");
    }

    /** It has taken its first step, in which it opens its source. */
    private Receiver receiver() {
        var receiver = new Receiver(
                new ReceiverRow(database, settings.receivers().get(0), "node", Duration.ofHours(1)),
                Counting::new,
                settings.relay(),
                Runnable::run,
                new HandClock(),
                new Pacing(settings.relay(), new Random(1)),
                new Receiver.Listener(() -> {}, topics -> {}));
        receiver.step();
        return receiver;
    }

    @Test
    void aBatchIsAcknowledgedOnceItIsInTheLogAndTheNextNodeGoesOnAfterIt() {
        available = 2;
        Receiver first = receiver();
        first.step();
        assertThat(receiver().step())
                .as("a second node, while the first has the lease")
                .isFalse();
        first.stop();
        available = 3;
        receiver().step();
        assertThat(steps).containsExactly("acknowledged [1, 2]", "closed", "acknowledged [1, 2, 3]");
    }

    @Test
    void aNodeThatWasTakenOverStoresAndAcknowledgesNothing() {
        available = 2;
        Receiver receiver = receiver();
        run("UPDATE outbox_receiver SET token = RANDOM_UUID()");
        assertThat(receiver.step()).isFalse();
        assertThat(steps).containsExactly("closed");
        assertThat(log()).isEmpty();
    }

    @Test
    void aSourceThatFailsStallsItAndIsClosed() {
        Receiver receiver = receiver();
        failure = new OutboxException("gone");
        assertThat(receiver.step()).isFalse();
        assertThat(rows("SELECT stall_reason FROM outbox_receiver WHERE token IS NULL"))
                .containsExactly("gone");
        assertThat(steps).containsExactly("closed");
    }

    @Test
    void nothingIsTakenWhileTheTopicsConsumersAreAllLeftOver() {
        available = 1;
        run("UPDATE outbox_lane SET state = 'LEFT_OVER'");
        receiver();
        assertThat(rows("SELECT stall_reason FROM outbox_receiver"))
                .singleElement()
                .asString()
                .contains("No handler");
        assertThat(log()).isEmpty();
    }
}

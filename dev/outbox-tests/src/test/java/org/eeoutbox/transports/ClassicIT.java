package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ActiveMQ Classic's own factory, which gives local transactions. */
@Tag("slow")
class ClassicIT extends TransportContract<ClassicBroker> {
    @Override
    ClassicBroker newBroker() {
        return new ClassicBroker();
    }

    @Test
    void patientAFullQueueOnlyStalls() throws Exception {
        String small = Scratch.name("small.t");
        broker.create(small);
        tables.publishRange(small, 1, 300, 7);
        node();
        tables.awaitStall(small, 2, "(?i)memory limit");
        List<Envelope> events = new CopyOnWriteArrayList<>();
        try (var consumer = broker.drain(small, events)) {
            tables.assertDrainedWithoutBlame();
            eventually(() -> assertThat(events).hasSize(300));
        }
        Receiver.assertRange(events, 300);
    }
}

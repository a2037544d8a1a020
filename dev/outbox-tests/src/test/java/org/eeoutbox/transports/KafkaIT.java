package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KafkaIT extends TransportContract<KafkaBroker> {
    @Override
    KafkaBroker newBroker() throws IOException {
        return new KafkaBroker();
    }

    @Test
    void twoUrlsOfOneBrokerAreNoConflict() throws Exception {
        assertAnotherUrlOfTheBrokerIsNoMove();
    }

    @Test
    void patientAWrongPasswordStallsTheTopic() throws Exception {
        tables.publish(topic, "k", 1);
        node("broker.password=wrong");
        tables.awaitStall(topic, 2, "Authentication failed");
        stopNodes();
        node();
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void orderedByKeyOneKeySharesItsRequestsAndNothingPassesARecordThatTheBrokerRefuses() throws Exception {
        String small = Scratch.name("small");
        broker.create(small, Map.of("max.message.bytes", "100000"));
        tables.publishRange(small, 1, 500, 1);
        tables.publish(small, "0", "\"" + "x".repeat(200_000) + "\"");
        tables.publishRange(small, 501, 900, 1);
        var requests = new AtomicInteger();
        broker.link().onRequest(request -> requests.addAndGet(request.contains("ce_sequence") ? 1 : 0));

        node("retry.attempts=1");

        tables.awaitCounts(0, 400, 1);
        assertThat(requests.get()).isBetween(1, 100);
        List<Envelope> events = broker.read(small);
        assertThat(events.size()).isEqualTo(500);
        Receiver.assertRange(events, 500);
    }

    @Test
    void containedARecordThatSpoilsItsWholeBatchIsTheOnlyOneParked() throws Exception {
        String compacted = Scratch.name("compacted");
        broker.create(compacted, Map.of("cleanup.policy", "compact", "max.message.bytes", "4000"));
        tables.publishRange(compacted, 1, 100, 1000);
        tables.publish(compacted, null, 0);
        tables.publish(compacted, "large", "\"" + "x".repeat(5000) + "\"");
        tables.publishRange(compacted, 101, 200, 1000);
        node("retry.attempts=1", "route." + compacted + ".may-drop=true");
        tables.awaitCounts(0, 0, 2);
        assertThat(tables.rows("SELECT log_position FROM outbox_attempt ORDER BY 1"))
                .containsExactly("101", "102");
        List<Envelope> events = broker.read(compacted);
        assertThat(events.size()).isEqualTo(200);
        Receiver.assertRange(events, 200);
    }

    @Test
    void neverLostAMistypedTopicIsNotCreatedAndACompactedOneIsNotTrusted() throws Exception {
        String compacted = Scratch.name("compacted");
        broker.create(compacted, Map.of("cleanup.policy", "compact"));
        tables.publish(compacted, "k", 1);
        tables.publish("paymnets", "k", 2);
        node();
        tables.awaitStall(compacted, 1, "is compacted");
        tables.awaitStall("paymnets", 3, "Kafka has no topic paymnets");
        stopNodes();

        node("route.paymnets.may-drop=true", "route." + compacted + ".may-drop=true");
        tables.assertDrainedWithoutBlame();
    }
}

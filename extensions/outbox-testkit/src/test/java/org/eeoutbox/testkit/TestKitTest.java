package org.eeoutbox.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.junit.jupiter.api.Test;

public class TestKitTest {
    private final RecordingOutbox outbox = new RecordingOutbox();
    private final InMemoryInbox inbox = new InMemoryInbox();

    public record Captured(int cents) {}

    @Test
    void anEventIsRecordedAsAConsumerWouldGetIt() {
        UUID id = outbox.publish(
                Event.of("payments", "Captured").key(7).correlationId("order-1").payload(new Captured(5)));
        outbox.publish(Event.of("other", "T").payload("1"));
        assertThat(outbox.events("payments"))
                .singleElement()
                .extracting(
                        Envelope::id,
                        Envelope::key,
                        Envelope::correlationId,
                        event -> event.payload().text())
                .containsExactly(id, "7", "order-1", "{\"cents\":5}");
    }

    @Test
    void anEventKeepsItsGivenIdAndCanBeCancelledUntilItIsDue() {
        UUID id = UUID.randomUUID();
        Instant tomorrow = Instant.now().plusSeconds(86_400);
        Event reminder = Event.of("t", "T").payload("1").priority(9).replyTo("answers");
        assertThat(outbox.publish(reminder.id(id).notBefore(tomorrow))).isEqualTo(id);
        UUID due = outbox.publish(reminder);
        assertThat(Stream.of(id, id, due).map(outbox::cancel)).containsExactly(true, false, false);
        assertThat(outbox.events("t"))
                .singleElement()
                .extracting(Envelope::id, Envelope::priority, Envelope::replyTo)
                .containsExactly(due, 9, "queue:answers");
    }

    @Test
    void whatProductionRefusesIsRefusedAndNotRecorded() {
        Event good = Event.of("t", "T").payload("1");
        assertThatThrownBy(() -> outbox.publish(good.header("x-id", "a").header("x_id", "b")))
                .hasMessageContaining("would both be");
        assertThatThrownBy(() -> outbox.publish(good.header("JMSCorrelationID", 1)))
                .hasMessageContaining("must be text");
        assertThatThrownBy(() -> outbox.publish(good.payload("{"))).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> outbox.publish(good.payload(new byte[(4 << 20) + 1], "image/png")))
                .hasMessageContaining("the limit");
        assertThatThrownBy(() -> inbox.once(" ", "1", () -> {})).hasMessageContaining("consumer name");
        assertThat(outbox.published()).isEmpty();
    }

    @Test
    void anEffectRunsOnceForEachConsumerUnlessItThrows() {
        var ran = new ArrayList<String>();
        assertThatThrownBy(() -> inbox.once("a", "1", () -> ran.get(9))).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(Stream.of("a", "a", "b").map(consumer -> inbox.once(consumer, "1", () -> ran.add(consumer))))
                .containsExactly(true, false, true);
        assertThat(ran).containsExactly("a", "b");
    }
}

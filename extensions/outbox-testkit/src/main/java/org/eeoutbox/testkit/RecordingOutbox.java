package org.eeoutbox.testkit;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;
import org.eeoutbox.internal.intake.Serializer;
import org.eeoutbox.internal.rules.EventRules;
import org.jspecify.annotations.Nullable;

/** An {@link OutboxService} that keeps what is published, checked and serialised as in production. Thread-safe. */
public final class RecordingOutbox implements OutboxService {
    private static final int DEFAULT_MAX_PAYLOAD_BYTES = 4 << 20;

    private final Serializer serializer;
    private final EventRules rules;
    private final List<Published> published = new ArrayList<>();
    private long position;

    /**
     * One call of {@link #publish}.
     *
     * @param event as a consumer would get it, if no converter changes it
     */
    public record Published(String topic, @Nullable Instant notBefore, Envelope event) {}

    /** With the default settings. */
    public RecordingOutbox() {
        this(JsonbBuilder.create(), DEFAULT_MAX_PAYLOAD_BYTES);
    }

    /** With the application's own JSON-B, and its {@code outbox.payload.max-size}. */
    public RecordingOutbox(Jsonb jsonb, int maxPayloadBytes) {
        serializer = new Serializer(jsonb, "/test", maxPayloadBytes);
        rules = new EventRules(maxPayloadBytes);
    }

    @Override
    public synchronized UUID publish(Event event) {
        Envelope envelope = rules.open(serializer.serialize(event), Instant.now(), position + 1);
        position = envelope.position();
        published.add(new Published(event.topic(), event.notBefore(), envelope));
        return envelope.id();
    }

    /** Removes the event if it is not due yet, by this JVM's clock. */
    @Override
    public synchronized boolean cancel(UUID id) {
        EventRules.checkId(id);
        return published.removeIf(one -> one.event().id().equals(id)
                && one.notBefore() != null
                && one.notBefore().isAfter(Instant.now()));
    }

    /** Everything that has not been cancelled, in call order. */
    public synchronized List<Published> published() {
        return List.copyOf(published);
    }

    /** One topic's events, in call order. */
    public List<Envelope> events(String topic) {
        return published().stream()
                .filter(one -> one.topic().equals(topic))
                .map(Published::event)
                .toList();
    }

    public synchronized void clear() {
        published.clear();
        position = 0;
    }
}

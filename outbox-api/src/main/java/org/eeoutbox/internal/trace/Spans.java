package org.eeoutbox.internal.trace;

import java.util.UUID;
import java.util.function.Supplier;
import org.eeoutbox.Envelope;
import org.jspecify.annotations.Nullable;

/** Starts the spans of an event's way. These defaults are for an application without OpenTelemetry. */
public interface Spans {
    Spans NONE = new Spans() {};

    /** A span that has begun. */
    interface Open {
        /** Only the error's class is recorded, since its message can quote a payload. */
        void end(@Nullable UUID eventId, @Nullable Throwable error);
    }

    /** The trace is what the event carries. */
    record Publishing(@Nullable Trace trace, Open span) {}

    /** In the current span or, without one, in the trace that the supplier gives. */
    default Publishing publish(String topic, Supplier<@Nullable Trace> otherwise) {
        return new Publishing(otherwise.get(), (id, error) -> {});
    }

    default Open send(String system, String destination, Envelope event) {
        return (id, error) -> {};
    }

    /** It is this thread's current span until it ends. */
    default Open handle(String consumer, String topic, Envelope event) {
        return (id, error) -> {};
    }
}

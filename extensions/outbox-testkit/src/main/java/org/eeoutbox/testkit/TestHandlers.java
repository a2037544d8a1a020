package org.eeoutbox.testkit;

import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.internal.intake.HandlerMethod;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@code @OnEvent} methods on plain objects, on the caller's thread and without a transaction. Signatures are
 * checked, and payloads are read, as in production.
 */
public final class TestHandlers {
    private final Jsonb jsonb;
    private final List<Bound> handlers = new ArrayList<>();
    private final Set<List<Object>> applied = new HashSet<>();

    private record Bound(Object bean, HandlerMethod method) {}

    /** With JSON-B's defaults. */
    public static TestHandlers of(Object... beans) {
        return new TestHandlers(JsonbBuilder.create(), List.of(beans));
    }

    /** With the application's own JSON-B. It throws what would fail the deployment. */
    public TestHandlers(Jsonb jsonb, List<?> beans) {
        this.jsonb = jsonb;
        beans.forEach(
                bean -> HandlerMethod.of(bean.getClass()).forEach(method -> handlers.add(new Bound(bean, method))));
        HandlerMethod.requireDistinct(handlers.stream().map(Bound::method).toList());
    }

    /**
     * Gives a new event to each handler that takes it, and throws what one throws.
     *
     * @throws AssertionError if none takes it, which is most often a misspelt topic or type
     */
    public void deliver(Event event) throws Exception {
        var outbox = new RecordingOutbox(jsonb, Integer.MAX_VALUE);
        outbox.publish(event);
        if (deliver(outbox) == 0) {
            throw new AssertionError("No handler takes the type " + event.type() + " of the topic " + event.topic());
        }
    }

    /**
     * Applies what has been published and not yet applied, also what the handlers publish meanwhile, and returns the
     * number of calls. A delayed event counts as due.
     */
    public int deliver(RecordingOutbox outbox) throws Exception {
        int calls = 0;
        for (var one = after(outbox, 0);
                one != null;
                one = after(outbox, one.event().position())) {
            for (Bound handler : handlers) {
                List<Object> mark =
                        List.of(handler.method().on().consumer(), one.event().id());
                if (handler.method().takes(one.topic(), one.event().type()) && !applied.contains(mark)) {
                    call(handler, one.event());
                    applied.add(mark);
                    calls++;
                }
            }
        }
        return calls;
    }

    // By position, since a handler may cancel an event.
    private static RecordingOutbox.@Nullable Published after(RecordingOutbox outbox, long position) {
        return outbox.published().stream()
                .filter(one -> one.event().position() > position)
                .findFirst()
                .orElse(null);
    }

    private void call(Bound handler, Envelope event) throws Exception {
        try {
            handler.method().method().setAccessible(true);
            handler.method().method().invoke(handler.bean(), handler.method().arguments(event, jsonb));
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof Exception thrown ? thrown : e;
        }
    }
}

package org.eeoutbox.spi;

import java.util.function.BiConsumer;
import org.eeoutbox.Envelope;
import org.eeoutbox.rules.Positions;
import org.jspecify.annotations.Nullable;

/** An event's CloudEvents attributes. Each transport puts its binding's prefix before their names. */
public final class Attributes {
    private Attributes() {}

    public static void of(Envelope event, BiConsumer<String, String> each) {
        each.accept("specversion", "1.0");
        each.accept("id", event.id().toString());
        each.accept("source", event.source());
        each.accept("type", event.type());
        each.accept("time", event.time().toString());
        each.accept("sequence", Positions.sequence(event.position()));
        each.accept("datacontenttype", event.payload().contentType());
        ifPresent("subject", event.key(), each);
        ifPresent("tenant", event.tenant(), each);
        ifPresent("dataversion", event.payloadVersion(), each);
        ifPresent("traceparent", event.traceparent(), each);
    }

    private static void ifPresent(String name, @Nullable String value, BiConsumer<String, String> each) {
        if (value != null) {
            each.accept(name, value);
        }
    }
}

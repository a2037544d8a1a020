package org.eeoutbox.internal.trace;

import java.util.Objects;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A W3C trace context. */
public record Trace(String parent, @Nullable String state) {
    private static final Pattern PARENT = Pattern.compile("00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");

    /** The length that the specification asks to be passed on. */
    private static final Pattern STATE = Pattern.compile("[ -~\t]{1,512}");

    /** Ignores what is not valid, as the specification has a receiver do. */
    public static @Nullable Trace of(@Nullable String parent, @Nullable String state) {
        return parent == null || !PARENT.matcher(parent).matches()
                ? null
                : new Trace(parent, state != null && STATE.matcher(state).matches() ? state : null);
    }

    public static @Nullable Trace of(Envelope event) {
        return of(event.traceparent(), Objects.toString(event.headers().get(Wire.TRACESTATE), null));
    }

    public Event attachTo(Event event) {
        Event traced = event.traceparent(parent);
        return state == null || event.headers().containsKey(Wire.TRACESTATE)
                ? traced
                : traced.header(Wire.TRACESTATE, state);
    }
}

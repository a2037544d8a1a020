package org.eeoutbox.app;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;

/** A class of its own, since not every deployment has OpenTelemetry. */
public final class Spans {
    private Spans() {}

    public static void runIn(String traceparent, Runnable step) {
        String[] parts = traceparent.split("-");
        var context = SpanContext.create(parts[1], parts[2], TraceFlags.fromHex(parts[3], 0), TraceState.getDefault());
        Context.current().with(Span.wrap(context)).wrap(step).run();
    }
}

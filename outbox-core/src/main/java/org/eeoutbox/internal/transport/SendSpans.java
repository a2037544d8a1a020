package org.eeoutbox.internal.transport;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;

/** Gives each event that has a trace a span for its send. */
public record SendSpans(Spans spans, String system) {
    SendResult around(Target target, List<Outgoing> messages, Callable<SendResult> send) throws Exception {
        var open = new IdentityHashMap<Outgoing, Spans.Open>();
        for (Outgoing message : messages) {
            if (message.envelope().traceparent() != null) {
                open.put(message, spans.send(system, target.name(), message.envelope()));
            }
        }
        try {
            SendResult result = send.call();
            end(open, result);
            return result;
        } catch (Exception | Error e) {
            end(open, new SendResult.Unavailable(e, false));
            throw e;
        }
    }

    private static void end(IdentityHashMap<Outgoing, Spans.Open> open, SendResult result) {
        if (result instanceof SendResult.Partly partly) {
            partly.stored()
                    .forEach(message -> Optional.ofNullable(open.remove(message))
                            .ifPresent(span -> span.end(message.envelope().id(), null)));
            end(open, partly.others());
            return;
        }
        Throwable error = result instanceof SendResult.Failed failed
                ? failed.error()
                : result instanceof SendResult.Unavailable unavailable ? unavailable.error() : null;
        open.forEach((message, span) -> span.end(message.envelope().id(), error));
    }
}

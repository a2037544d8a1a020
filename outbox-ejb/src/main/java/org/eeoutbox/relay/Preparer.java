package org.eeoutbox.relay;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.function.Predicate;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.EventRules;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Entry;
import org.jspecify.annotations.Nullable;

/** Checks and converts a batch's events. */
final class Preparer {
    private final EventRules rules;
    private final Delivery.Kind kind;
    private final String suffix;
    private final @Nullable Converter converter;

    Preparer(Node node, Route route, Delivery.Kind kind, String suffix) {
        this.kind = kind;
        this.suffix = suffix;
        rules = new EventRules(node.settings().maxPayloadBytes());
        converter = route.converter() == null
                ? null
                : node.converters().apply(route.converter()).orElseThrow();
    }

    /** Hands on each event in turn, for as long as the taker returns true. */
    void prepare(Batch batch, Predicate<Prepared> taker) {
        var blockedKeys = new HashSet<String>();
        for (Entry entry : batch.entries()) {
            String key = entry.event().key();
            Prepared event;
            if (entry.kind() == Entry.Kind.SKIP) {
                event = new Prepared.Skipped(entry);
            } else if (entry.kind() == Entry.Kind.BEHIND || blockedKeys.contains(key)) {
                event = new Prepared.Behind(entry);
            } else {
                event = prepare(entry);
            }
            boolean resend = kind == Delivery.Kind.RESEND;
            if (resend && event instanceof Prepared.Unsendable bad && !bad.retryCanHelp()) {
                // What is malformed was never sent either.
                event = new Prepared.Skipped(entry.as(Entry.Kind.SKIP));
            }
            if (!taker.test(event) || (resend && event instanceof Prepared.Unsendable)) {
                return;
            }
            if (event instanceof Prepared.Unsendable && key != null) {
                blockedKeys.add(key);
            }
        }
    }

    private Prepared prepare(Entry entry) {
        Envelope envelope;
        try {
            envelope = rules.open(entry.event(), entry.time(), entry.position());
        } catch (RuntimeException malformed) {
            return new Prepared.Unsendable(entry, malformed, false);
        }
        if (converter != null) {
            try {
                envelope = rules.reshape(
                        envelope, requireNonNull(converter.convert(envelope), "The converter returned null"));
            } catch (ConverterUnavailable e) {
                throw e;
            } catch (Exception | Error e) {
                return new Prepared.Unsendable(entry, e, true);
            }
        }
        // The position tells a correction, or an id that a producer has used again, from a repeat. The stamp does so
        // after a restore, when a position can come again.
        String id =
                envelope.id() + "@" + entry.contentPosition() + "." + Long.toString(entry.stamp(), Character.MAX_RADIX);
        return new Prepared.Ready(entry, new Outgoing(envelope, id + suffix, !suffix.isEmpty()));
    }
}

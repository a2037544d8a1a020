package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/**
 * Checks an event, and makes its message.
 *
 * @param message gives a checked event, and the id by which a repeat of it is known, the form that its lane delivers
 */
record Preparer(
        EventRules rules,
        Map<Long, Envelope> checked,
        @Nullable Converter converter,
        BiFunction<Envelope, String, Outgoing> message,
        Blame blame) {
    /** Does the part of the work that has no effects, and so needs no claim. A malformed event is left to its turn. */
    static Batch check(EventRules rules, Batch batch) {
        var checked = new HashMap<Long, Envelope>();
        try {
            batch.entries().stream()
                    .filter(entry -> entry.kind() == Entry.Kind.SEND)
                    .forEach(entry -> checked.put(entry.position(), open(rules, entry)));
            return new Batch(batch.entries(), batch.fromHeld(), batch.through(), checked);
        } catch (OutboxException malformed) {
            return batch;
        }
    }

    private static Envelope open(EventRules rules, Entry entry) {
        return rules.open(entry.event(), entry.time(), entry.position());
    }

    Prepared reject(Entry entry, Throwable error, boolean hopeless) {
        return blame.of(entry, error, hopeless)
                .<Prepared>map(Prepared.Decided::new)
                .orElseGet(() -> new Prepared.Blocking(entry));
    }

    Prepared prepare(Entry entry) {
        Envelope envelope = checked.get(entry.position());
        try {
            envelope = envelope == null ? open(rules, entry) : envelope;
        } catch (RuntimeException malformed) {
            return reject(entry, malformed, true);
        }
        if (converter != null) {
            try {
                envelope = rules.reshape(
                        envelope, requireNonNull(converter.convert(envelope), "The converter returned null"));
            } catch (ConverterUnavailable e) {
                throw e;
            } catch (Exception | Error e) {
                return reject(entry, e, false);
            }
        }
        // The position tells a correction, or an id that a producer has used again, from a repeat. The stamp does so
        // after a restore, when a position can come again.
        String id =
                envelope.id() + "@" + entry.contentPosition() + "." + Long.toString(entry.stamp(), Character.MAX_RADIX);
        try {
            return new Prepared.Ready(entry, message.apply(envelope, id));
        } catch (OutboxException unfit) {
            return reject(entry, unfit, true);
        }
    }
}

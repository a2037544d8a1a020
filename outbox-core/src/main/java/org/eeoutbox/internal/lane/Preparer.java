package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.function.Predicate;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.format.Formats;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Checks and converts a batch's events. */
final class Preparer {
    private final Lane lane;
    private final EventRules rules;
    private final Pacing pacing;
    private final @Nullable Converter converter;

    Preparer(Lane lane, EventRules rules, Pacing pacing, @Nullable Converter converter) {
        this.lane = lane;
        this.rules = rules;
        this.pacing = pacing;
        this.converter = converter;
    }

    /** Hands on each event in turn, for as long as the taker returns true. */
    void prepare(Batch batch, Predicate<Prepared> taker) {
        var blockedKeys = new HashSet<String>();
        for (Entry entry : batch.entries()) {
            String key = entry.event().key();
            Prepared event;
            if (entry.kind() == Entry.Kind.SKIP) {
                event = new Prepared.Decided(new Outcome.Done(entry));
            } else if (entry.kind() == Entry.Kind.BEHIND || blockedKeys.contains(key)) {
                event = new Prepared.Decided(new Outcome.Held(entry));
            } else if (entry.kind() == Entry.Kind.UNWANTED) {
                event = new Prepared.Decided(new Outcome.Done(entry));
            } else {
                event = prepare(entry, batch.checked().get(entry.position()));
            }
            if (!taker.test(event) || event instanceof Prepared.Blocking) {
                return;
            }
            if (event instanceof Prepared.Decided decided
                    && decided.outcome() instanceof Outcome.Failed
                    && key != null) {
                blockedKeys.add(key);
            }
        }
    }

    /** Does the part of the work that has no effects, and so needs no claim. A malformed event is left to its turn. */
    static Batch check(EventRules rules, Batch batch) {
        var checked = new HashMap<Long, Envelope>();
        try {
            batch.entries().stream()
                    .filter(entry -> entry.kind() == Entry.Kind.SEND)
                    .forEach(entry -> checked.put(entry.position(), open(rules, entry)));
            return new Batch(batch.entries(), checked);
        } catch (OutboxException malformed) {
            return batch;
        }
    }

    private static Envelope open(EventRules rules, Entry entry) {
        return rules.open(entry.event(), entry.time(), entry.position());
    }

    Prepared blame(Entry entry, Throwable error, boolean malformed) {
        return pacing.blame(lane, entry, error, malformed)
                .<Prepared>map(Prepared.Decided::new)
                .orElseGet(() -> new Prepared.Blocking(entry));
    }

    private Prepared prepare(Entry entry, @Nullable Envelope checked) {
        Envelope envelope;
        try {
            envelope = checked == null ? open(rules, entry) : checked;
        } catch (RuntimeException malformed) {
            return blame(entry, malformed, true);
        }
        if (converter != null) {
            try {
                envelope = rules.reshape(
                        envelope, requireNonNull(converter.convert(envelope), "The converter returned null"));
            } catch (ConverterUnavailable e) {
                throw e;
            } catch (Exception | Error e) {
                return blame(entry, e, false);
            }
        }
        // The position tells a correction, or an id that a producer has used again, from a repeat. The stamp does so
        // after a restore, when a position can come again.
        String id =
                envelope.id() + "@" + entry.contentPosition() + "." + Long.toString(entry.stamp(), Character.MAX_RADIX);
        var message = new Outgoing(envelope, id + lane.idSuffix(), lane.isResend());
        try {
            return new Prepared.Ready(
                    entry, lane.route().kind() == Route.Kind.CONSUMER ? message : Formats.apply(lane.route(), message));
        } catch (OutboxException unfit) {
            return blame(entry, unfit, true);
        }
    }
}

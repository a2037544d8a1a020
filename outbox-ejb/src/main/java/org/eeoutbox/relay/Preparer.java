package org.eeoutbox.relay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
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
    private final String suffix;
    private final @Nullable Converter converter;

    /** The suffix makes the duplicate ids differ from those of the live topic. */
    Preparer(Node node, Route route, String suffix) {
        this.suffix = suffix;
        rules = new EventRules(node.settings().maxPayloadBytes());
        converter = route.converter() == null
                ? null
                : node.converters().apply(route.converter()).orElseThrow();
    }

    List<Prepared> prepare(Batch batch) {
        var prepared = new ArrayList<Prepared>(batch.entries().size());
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
            if (event instanceof Prepared.Unsendable && key != null) {
                blockedKeys.add(key);
            }
            prepared.add(event);
        }
        return prepared;
    }

    /** Skips what is malformed, which was never sent either, and ends with an event that the converter rejects. */
    List<Prepared> prepareResend(Batch batch) {
        var prepared = new ArrayList<Prepared>(batch.entries().size());
        for (Entry entry : batch.entries()) {
            Prepared event = entry.kind() == Entry.Kind.SKIP ? new Prepared.Skipped(entry) : prepare(entry);
            if (event instanceof Prepared.Unsendable bad && bad.retryCanHelp()) {
                prepared.add(bad);
                break;
            }
            prepared.add(
                    event instanceof Prepared.Unsendable ? new Prepared.Skipped(entry.as(Entry.Kind.SKIP)) : event);
        }
        return prepared;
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
            } catch (Exception | LinkageError | StackOverflowError | AssertionError e) {
                return new Prepared.Unsendable(entry, e, true);
            }
        }
        // The position tells a correction, or an id that a producer has used again, from a repeat.
        return new Prepared.Ready(
                entry,
                new Outgoing(envelope, envelope.id() + "@" + entry.contentPosition() + suffix, !suffix.isEmpty()));
    }
}

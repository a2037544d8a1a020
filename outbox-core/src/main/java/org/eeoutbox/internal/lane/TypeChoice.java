package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.Unprocessable;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;

/**
 * Applies the rules for releases to a consumer's batch.
 *
 * @param takers for each type that this node has no handler for
 * @param marked the events that are known to be applied
 * @param rewoundThrough an applied event up to here has been counted already
 */
record TypeChoice(Map<String, ConsumerTypes.Taker> takers, Set<UUID> marked, long rewoundThrough) {
    List<Prepared> prepare(Batch batch, Preparer preparer) {
        // An event with a held row has a place in its key's order, and is never passed over.
        List<Entry> entries = batch.fromHeld()
                ? batch.entries()
                : batch.entries().stream().map(this::passOver).toList();
        return Prepared.all(entries, entry -> prepare(entry, preparer));
    }

    private Entry passOver(Entry entry) {
        if (!entry.isWanted()) {
            return entry;
        }
        if (marked.contains(entry.event().id())) {
            return entry.as(entry.position() <= rewoundThrough ? Entry.Kind.SKIP : Entry.Kind.APPLIED);
        }
        ConsumerTypes.Taker taker = taker(entry);
        return taker == ConsumerTypes.Taker.GONE
                ? entry.as(Entry.Kind.MISSED)
                : taker == ConsumerTypes.Taker.NEVER ? entry.as(Entry.Kind.IGNORED) : entry;
    }

    private Prepared prepare(Entry entry, Preparer preparer) {
        if (marked.contains(entry.event().id())) {
            return new Prepared.Decided(new Outcome.Done(entry, true));
        }
        return switch (taker(entry)) {
            case THIS_NODE -> preparer.prepare(entry);
            case ANOTHER_NODE -> new Prepared.ForAnotherNode(entry);
            case GONE, NEVER ->
                preparer.reject(
                        entry,
                        new Unprocessable("No running node has a handler for the type "
                                + Text.quote(entry.event().type())),
                        true);
        };
    }

    /** An event without a type could be meant for any handler, and so is parked rather than passed over. */
    private ConsumerTypes.Taker taker(Entry entry) {
        String type = entry.event().type();
        ConsumerTypes.Taker taker = takers.getOrDefault(type, ConsumerTypes.Taker.THIS_NODE);
        boolean untyped = type.isBlank() || type.equals(EventRules.NO_TYPE);
        return untyped && taker != ConsumerTypes.Taker.ANOTHER_NODE ? ConsumerTypes.Taker.THIS_NODE : taker;
    }
}

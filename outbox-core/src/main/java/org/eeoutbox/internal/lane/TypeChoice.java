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
 * @param lastApplied by key, how far a turn has come that could not move the cursor there
 * @param rewoundThrough an applied event up to here has been counted already
 */
record TypeChoice(
        Map<String, ConsumerTypes.Taker> takers, Set<UUID> marked, Map<String, Long> lastApplied, long rewoundThrough) {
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
        if (taker == ConsumerTypes.Taker.NEVER) {
            return entry.as(Entry.Kind.IGNORED);
        }
        // That turn has passed it over before any node took its type. To apply it now would break its key's order.
        String key = entry.orderKey();
        boolean overtaken = key != null
                && entry.position() > rewoundThrough
                && entry.position() < lastApplied.getOrDefault(key, 0L);
        return overtaken || taker == ConsumerTypes.Taker.GONE ? entry.as(Entry.Kind.MISSED) : entry;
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

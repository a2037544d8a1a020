package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eeoutbox.spi.Outgoing;

/** An entry of a batch, as far as can be known without the broker or the handler. */
sealed interface Prepared {
    Entry entry();

    record Ready(Entry entry, Outgoing message) implements Prepared {}

    /** It is not delivered: it is passed over, held or to blame. */
    record Decided(Outcome outcome) implements Prepared {
        @Override
        public Entry entry() {
            return outcome.entry();
        }
    }

    /** It is to blame, and its lane does not go past it. */
    record Blocking(Entry entry) implements Prepared {}

    /** Only another node has a handler for it. Other keys go on, but the cursor stays before it. */
    record ForAnotherNode(Entry entry) implements Prepared {}

    /** Prepares each wanted event in turn and hands it on, for as long as the taker returns true. */
    static void each(List<Entry> entries, Function<Entry, Prepared> preparer, Predicate<Prepared> taker) {
        var held = new HeldKeys();
        for (Entry entry : entries) {
            Prepared event = !entry.isWanted()
                    ? new Decided(entry.passedOver())
                    : held.holds(entry) ? new Decided(new Outcome.Held(entry)) : preparer.apply(entry);
            if (!taker.test(event) || event instanceof Blocking) {
                return;
            }
            if (event instanceof Decided decided) {
                held.note(decided.outcome());
            }
        }
    }

    static List<Prepared> all(List<Entry> entries, Function<Entry, Prepared> preparer) {
        var all = new ArrayList<Prepared>(entries.size());
        each(entries, preparer, all::add);
        return all;
    }
}

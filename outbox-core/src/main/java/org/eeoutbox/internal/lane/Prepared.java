package org.eeoutbox.internal.lane;

import org.eeoutbox.spi.Outgoing;

/** An entry of a batch, as far as can be known without the broker. */
sealed interface Prepared {
    Entry entry();

    record Ready(Entry entry, Outgoing message) implements Prepared {}

    /** It is not sent: it is skipped, held or to blame. */
    record Decided(Outcome outcome) implements Prepared {
        @Override
        public Entry entry() {
            return outcome.entry();
        }
    }

    /** It is to blame, and its lane does not go past it. */
    record Blocking(Entry entry) implements Prepared {}
}

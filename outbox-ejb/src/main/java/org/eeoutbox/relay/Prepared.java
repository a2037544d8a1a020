package org.eeoutbox.relay;

import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.store.Entry;

/** An entry of a batch, as far as can be known without the broker. */
sealed interface Prepared {

    Entry entry();

    record Ready(Entry entry, Outgoing message) implements Prepared {}

    record Unsendable(Entry entry, Throwable error, boolean retryCanHelp) implements Prepared {}

    record Behind(Entry entry) implements Prepared {}

    record Skipped(Entry entry) implements Prepared {}
}

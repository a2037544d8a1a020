package org.eeoutbox.internal.node;

import org.eeoutbox.OutboxException;

/** A read has loaded nothing, since its first event alone is larger than it was allowed. */
public final class TooLarge extends OutboxException {
    private static final long serialVersionUID = 1L;

    private final int size;

    public TooLarge(int size) {
        super("The next event has " + size + " bytes, which is more than this read may load");
        this.size = size;
    }

    public int size() {
        return size;
    }
}

package org.eeoutbox.internal.ejb.publish;

import java.time.Instant;
import java.util.UUID;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** The way in for an event that has been serialised elsewhere. */
public interface RowWriter {
    void write(RawEvent event, @Nullable Instant notBefore);

    boolean cancel(UUID id);
}

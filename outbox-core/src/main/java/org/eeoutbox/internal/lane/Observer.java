package org.eeoutbox.internal.lane;

import java.time.Duration;

/** Hears what a relay does, on the relay's threads, and so must be quick. */
public interface Observer {
    /** Events have entered or left the backlog. */
    default void backlogChanged() {}

    /** A batch took this long from its first message to the broker's last answer. */
    default void batchSent(Duration time) {}
}

package org.eeoutbox.testkit;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eeoutbox.Inbox;
import org.eeoutbox.internal.rules.EventRules;

/** An {@link Inbox} without a database. An effect that throws is not recorded, and can run again. Thread-safe. */
public final class InMemoryInbox implements Inbox {
    private final Set<List<String>> applied = new HashSet<>();

    public InMemoryInbox() {}

    @Override
    public synchronized boolean once(String consumer, String eventId, Runnable effect) {
        EventRules.checkInboxKey(consumer, eventId);
        List<String> mark = List.of(consumer, eventId);
        if (!applied.add(mark)) {
            return false;
        }
        try {
            effect.run();
            return true;
        } catch (RuntimeException | Error e) {
            applied.remove(mark);
            throw e;
        }
    }
}

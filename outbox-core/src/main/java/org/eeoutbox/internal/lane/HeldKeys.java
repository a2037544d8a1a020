package org.eeoutbox.internal.lane;

import java.util.HashMap;
import java.util.Map;

/** Decides which events of a batch wait behind an earlier one of their key. */
final class HeldKeys {
    /** By key, the position of the first event that was not delivered. */
    private final Map<String, Long> firsts = new HashMap<>();

    void note(Outcome outcome) {
        String key = outcome.entry().orderKey();
        if (key != null && !(outcome instanceof Outcome.Done)) {
            firsts.merge(key, outcome.entry().position(), Math::min);
        }
    }

    boolean holds(Entry entry) {
        return entry.kind() == Entry.Kind.BEHIND
                || firsts.getOrDefault(entry.orderKey(), Long.MAX_VALUE) < entry.position();
    }
}

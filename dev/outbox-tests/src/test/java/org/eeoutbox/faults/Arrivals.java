package org.eeoutbox.faults;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.Envelope;

/** What the soak's consumer has seen. Each key's payloads count up from 1. */
final class Arrivals {
    private final Map<UUID, Integer> firstMessages = new HashMap<>();
    private final Map<String, Integer> lastOfKey = new HashMap<>();
    private final Set<String> repeats = new HashSet<>();
    private long outOfOrder;
    private long redeliveries;
    private long skipped;

    /** The broker redelivers a message under its id; a repeat by the relay is a new message. */
    synchronized void add(Envelope event, String messageId) {
        Integer first = firstMessages.putIfAbsent(event.id(), messageId.hashCode());
        if (first == null) {
            int number = Integer.parseInt(event.payload().text());
            outOfOrder += number == lastOfKey.getOrDefault(event.key(), 0) + 1 ? 0 : 1;
            lastOfKey.put(event.key(), number);
        } else if (first == messageId.hashCode() || !repeats.add(messageId)) {
            redeliveries++;
        }
    }

    synchronized void skipped(int count) {
        skipped += count;
    }

    synchronized long count() {
        return firstMessages.size();
    }

    synchronized long outOfOrder() {
        return outOfOrder;
    }

    @Override
    public synchronized String toString() {
        return "%d repeats by the relay, %d redeliveries by the broker, %d skipped by the inbox"
                .formatted(repeats.size(), redeliveries, skipped);
    }
}

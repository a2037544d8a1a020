package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * The order in which a batch's events are dealt with, a stretch at a time. Within a stretch, each key's first event comes
 * before any key's second.
 *
 * <p>A turn that ended within a stretch would have some events sent again, so a stretch has no more rounds than there is time for.
 */
final class SendOrder {
    private final List<Prepared> events;
    private final boolean keepsOrder;
    private final List<Integer> indexes = new ArrayList<>();

    /** A broker that keeps a key's order within a send gets the events as they are. */
    SendOrder(List<Prepared> events, boolean keepsOrder) {
        this.events = events;
        this.keepsOrder = keepsOrder;
    }

    /** Returns the indexes that are left of the present stretch, or those of a new one with at most so many rounds. */
    List<Integer> from(int done, int maxRounds) {
        if (done == indexes.size()) {
            addStretch(maxRounds);
        }
        return indexes.subList(done, indexes.size());
    }

    private void addStretch(int maxRounds) {
        var sends = new HashMap<String, Integer>();
        var rounds = new ArrayList<List<Integer>>();
        for (int index = indexes.size(); index < events.size(); index++) {
            Prepared event = events.get(index);
            String key = keepsOrder ? null : event.entry().event().key();
            // One that stops its lane comes last.
            int round = event instanceof Prepared.Blocking ? rounds.size() : sends.getOrDefault(key, 0);
            if (event instanceof Prepared.Ready && key != null) {
                if (round == maxRounds) {
                    break;
                }
                sends.put(key, round + 1);
            }
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(round).add(index);
        }
        rounds.forEach(indexes::addAll);
    }
}

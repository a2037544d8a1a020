package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What has become of a batch's events so far, by their indexes. */
final class Outcomes {
    private final List<Prepared> events;
    private final @Nullable Outcome[] outcomes;
    private final HeldKeys held = new HeldKeys();
    private int recorded;

    Outcomes(List<Prepared> events) {
        this.events = events;
        outcomes = new Outcome[events.size()];
    }

    /** The outcome of an event that needs no delivery, as far as its key's earlier ones are recorded. */
    Optional<Outcome> foregone(int index) {
        Prepared event = events.get(index);
        if (held.holds(event.entry())) {
            return Optional.of(new Outcome.Held(event.entry()));
        }
        return event instanceof Prepared.Decided decided ? Optional.of(decided.outcome()) : Optional.empty();
    }

    void record(int index, Outcome outcome) {
        held.note(outcome);
        outcomes[index] = outcome;
        recorded++;
    }

    int recorded() {
        return recorded;
    }

    /** The outcomes before the first that is missing, which are all that the cursor can pass. */
    List<Outcome> leading() {
        var known = new ArrayList<Outcome>(recorded);
        for (Outcome outcome : outcomes) {
            if (outcome == null) {
                break;
            }
            known.add(outcome);
        }
        return known;
    }
}

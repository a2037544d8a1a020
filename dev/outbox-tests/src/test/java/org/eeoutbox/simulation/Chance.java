package org.eeoutbox.simulation;

import java.util.List;
import java.util.Map;
import java.util.Random;

/** One run's randomness, and a tally that shows which faults and actions really occurred. */
final class Chance {
    final Random random;
    private final Map<String, Integer> happened;
    private final Journal journal;
    private double faultRate;

    Chance(long seed, Map<String, Integer> happened, Journal journal) {
        // Neighbouring seeds give java.util.Random similar first values.
        random = new Random(new java.util.SplittableRandom(seed).nextLong());
        this.happened = happened;
        this.journal = journal;
        faultRate = pick(List.of(0.0, 0.003, 0.01, 0.03));
    }

    boolean hasFaults() {
        return faultRate > 0;
    }

    void endFaults() {
        faultRate = 0;
    }

    boolean fault(String name, double weight, Object where) {
        boolean strikes = random.nextDouble() < faultRate * weight;
        if (strikes) {
            note(name, where);
        }
        return strikes;
    }

    /** Counts what has happened, and writes it into the journal. */
    void note(String name, Object detail) {
        happened.merge(name, 1, Integer::sum);
        journal.add(name + ": " + detail);
    }

    boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

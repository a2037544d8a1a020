package org.eeoutbox.simulation;

import java.util.List;
import java.util.Map;
import java.util.Random;

/** One run's randomness, and a tally that shows which faults really occurred. */
final class Chance {
    final Random random;
    private final Map<String, Integer> happened;
    private double faultRate;

    Chance(long seed, Map<String, Integer> happened) {
        // Neighbouring seeds give java.util.Random similar first values.
        random = new Random(new java.util.SplittableRandom(seed).nextLong());
        this.happened = happened;
        faultRate = pick(List.of(0.0, 0.003, 0.01, 0.03));
    }

    boolean hasFaults() {
        return faultRate > 0;
    }

    void endFaults() {
        faultRate = 0;
    }

    boolean fault(String name, double weight) {
        boolean strikes = random.nextDouble() < faultRate * weight;
        if (strikes) {
            note(name);
        }
        return strikes;
    }

    void note(String name) {
        happened.merge(name, 1, Integer::sum);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

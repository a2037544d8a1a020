package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the real relay and store under seeded faults. {@code -Dseeds=10000} runs more, {@code -Dseed=N} one. */
class SimulationIT {

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsWhateverHappens() throws Exception {
        Long only = Long.getLong("seed");
        long first = only == null ? 1 : only;
        long count = only == null ? Long.getLong("seeds", 300) : 1;
        var relayLog = java.util.logging.Logger.getLogger("org.eeoutbox.relay");
        relayLog.setLevel(java.util.logging.Level.OFF);
        var happened = new TreeMap<String, Integer>();
        try (var database = new SimulatedDatabase()) {
            for (long seed = first; seed < first + count; seed++) {
                try {
                    new Simulation(new Chance(seed, happened), database).run();
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("Repeat this failure with -Dseed=" + seed + ": " + e.getMessage(), e);
                }
            }
        } finally {
            relayLog.setLevel(null);
        }
        System.out.println(count + " seeds: " + happened);
        if (only == null) {
            assertThat(happened)
                    .containsKeys(
                            "crash",
                            "pause",
                            "takeover",
                            "lost commit result",
                            "lost send result",
                            "hang",
                            "duplicate",
                            "repeat",
                            "rejection",
                            "replay",
                            "replace",
                            "discard",
                            "discard topic",
                            "pause topic");
        }
    }
}

package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.MySql;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the real relay and store under seeded faults. {@code -Dseeds=10000} runs more, {@code -Dseed=N} one. */
class SimulationIT {

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnH2() throws Exception {
        run(new Database("jdbc:h2:mem:simulation;QUERY_CACHE_SIZE=100", "sa", ""), 100);
    }

    @Test
    @Tag("slow")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnMariaDb() throws Exception {
        run(MariaDb.shared().newDatabase(), 25);
    }

    @Test
    @Tag("x86")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnMySql() throws Exception {
        run(MySql.shared().newDatabase(), 50);
    }

    @Test
    @Tag("slow")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnPostgres() throws Exception {
        run(Postgres.shared().newDatabase(), 50);
    }

    private static void run(Database server, int seeds) throws Exception {
        Long only = Long.getLong("seed");
        long first = only == null ? 1 : only;
        long count = only == null ? Long.getLong("seeds", seeds) : 1;
        var relayLog = java.util.logging.Logger.getLogger("org.eeoutbox");
        relayLog.setLevel(java.util.logging.Level.OFF);
        var happened = new TreeMap<String, Integer>();
        try (var database = new SimulatedDatabase(server)) {
            for (long seed = first; seed < first + count; seed++) {
                try {
                    new Simulation(new Chance(seed, happened), database).run();
                    if (seed % 2 == 1) {
                        new ConsumerSimulation(new Chance(seed, happened), database).run();
                    }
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
                            "full queue",
                            "replay",
                            "replace",
                            "discard",
                            "discard topic",
                            "pause topic",
                            "resend",
                            "erase",
                            "removal",
                            "restore",
                            "redelivery",
                            "unavailable",
                            "rewind",
                            "replay at a consumer",
                            "replace at a consumer",
                            "discard at a consumer");
        }
    }
}

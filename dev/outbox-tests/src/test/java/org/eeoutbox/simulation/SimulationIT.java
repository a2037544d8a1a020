package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.MySql;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs the real relay and store under seeded faults. {@code -Dseeds=10000} runs more, and {@code -Dseed=N} runs one and
 * prints what happened in it. With both, the seeds begin at that one.
 */
class SimulationIT {
    /** Several seeds are named, since one may have a much shorter run than another. */
    private static final int MAX_FAILURES = 10;

    /** What must have happened on each database, or its runs have not tested it. */
    private static final String COMMON = """
            crash, pause, takeover, database failure, lost commit result, lost send result, hang, broker outage,
            dropped connection, duplicate, repeat, rejection, full queue, redelivery, restore, fan-out,
            unavailable, refusal by a handler, slow call, late commit of a handler, wait for a mark,
            call past its timeout, erasure during a call, late commit of a producer, rollback of a producer,
            cancel, cancel by an operator, cancel too late, discard waiting events, pause a lane,
            replay at a destination, replace at a destination, discard at a destination,
            replay at a consumer, replace at a consumer, discard at a consumer,
            resend, erase, removal, rewind, removal refused, feed read, feed told of a removal,
            clean stop, kill, restart beside another release, withdrawn canary, rolling release,
            release with downtime, rollback, events passed over quietly""";

    /** These come in too few runs to count on with fewer seeds than H2 gets. */
    private static final String RARE = """
            lost subscription, cancel rolled back, duplicate from another history, feed told of a restore,
            incomparable types side by side, left-over destination, left-over consumer, events missed in sight,
            rewind a type, rewind of a type refused, dismiss a type, remove a lane""";

    private static final int H2_SEEDS = 75;

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnH2() throws Exception {
        run(h2("simulation"), H2_SEEDS);
    }

    @Test
    @Tag("slow")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnMariaDb() throws Exception {
        run(MariaDb.shared().newDatabase(), 20);
    }

    @Test
    @Tag("x86")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnMySql() throws Exception {
        run(MySql.shared().newDatabase(), 35);
    }

    @Test
    @Tag("slow")
    @Timeout(value = 4, unit = TimeUnit.HOURS)
    void everyGuaranteeHoldsOnPostgres() throws Exception {
        run(Postgres.shared().newDatabase(), 35);
    }

    @Test
    void aSeedRepeatsItsRunWhateverRanBefore() throws Exception {
        try (var database = new SimulatedDatabase(h2("repeated"))) {
            List<List<String>> journals = List.of(1L, 2L, 1L).stream()
                    .map(seed -> run(database, seed, new TreeMap<>(), false))
                    .toList();
            assertThat(journals.get(2)).isEqualTo(journals.get(0)).isNotEqualTo(journals.get(1));
        }
    }

    private static Database h2(String name) {
        return new Database("jdbc:h2:mem:" + name + ";QUERY_CACHE_SIZE=300", "sa", "");
    }

    private static void run(Database server, int seeds) throws Exception {
        long first = Long.getLong("seed", 1);
        long count = Long.getLong("seeds", Long.getLong("seed") == null ? seeds : 1);
        var happened = new TreeMap<String, Integer>();
        var failures = new ArrayList<AssertionError>();
        try (var database = new SimulatedDatabase(server)) {
            for (long seed = first; seed < first + count && failures.size() < MAX_FAILURES; seed++) {
                try {
                    run(database, seed, happened, count == 1);
                } catch (AssertionError e) {
                    System.out.println(e.getMessage());
                    failures.add(e);
                }
            }
        }
        System.out.println(count + " seeds: " + happened);
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        if (first == 1 && count >= seeds) {
            assertThat(happened).containsKeys((count < H2_SEEDS ? COMMON : COMMON + ", " + RARE).split(",\\s"));
        }
    }

    private static List<String> run(
            SimulatedDatabase database, long seed, Map<String, Integer> happened, boolean prints) {
        var journal = new Journal(database::millis);
        var log = new RelayLog(journal);
        try {
            new Simulation(new Chance(seed, happened, journal), journal, database).run();
            return journal.lines();
        } catch (AssertionError | RuntimeException e) {
            AssertionError first = journal.fail(e);
            throw new AssertionError("Repeat this failure with -Dseed=" + seed + ": " + first.getMessage(), first);
        } finally {
            log.close();
            if (prints) {
                journal.lines().forEach(System.out::println);
            }
        }
    }
}

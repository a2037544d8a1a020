package org.eeoutbox.bench.runner;

import static org.eeoutbox.bench.runner.Comparison.BACKLOG;
import static org.eeoutbox.bench.runner.Report.print;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import org.eeoutbox.bench.Workloads;
import org.eeoutbox.launcher.Database;

/** EE Outbox under harder conditions, each beside its plain drain. All of it is in a heap of 256 MB. */
final class Scale {
    private static final String HEAP = "256m";
    private static final int IDLE_SECONDS = 20;

    private final Servers servers;
    private final Report report;
    private final Postgres postgres;
    private double plain;

    Scale(Servers servers, Report report) throws IOException, SQLException {
        postgres = servers.newPostgres();
        this.servers = servers;
        this.report = report;
    }

    @SuppressWarnings("try") // The second node only has to run.
    void run() throws Exception {
        Database database = postgres.database();
        try (Subject node = warm(database, servers.brokerPort)) {
            plain = report.measure("plain", node, "plain", BACKLOG).rate();
            print("%n| drain | events/s | of plain |%n| --- | --- | --- |%n| plain | %,.0f | |", plain);
            node.run("topics", BACKLOG);
            row("over 200 topics", node, "topics", BACKLOG);

            row("with one key", node, "one-key", BACKLOG);
            row("with 10,000 keys parked", node, "parked", BACKLOG);
            row("100,000 released from behind one key", node, "release", BACKLOG);
            row("200,000 under an open snapshot", node, "snapshot", 2 * BACKLOG);
            row("plain, after that", node, "plain", BACKLOG);
            try (Subject second = warm(database, servers.brokerPort)) {
                row("with two nodes", node, "plain", BACKLOG);
            }

            elsewhere();
        }
    }

    void longLog() throws Exception {
        try (Subject node = warm(postgres.database(), servers.brokerPort)) {
            plain = report.measure("plain", node, "plain", BACKLOG).rate();
            growLog();
            double rate = report.once("long log", node, "plain", 10 * BACKLOG).rate();
            print(
                    "%n1,000,000 behind, with 10,000,000 in the log: %,.0f events/s, or %.2f of the plain %,.0f",
                    rate, rate / plain, plain);
        }
    }

    private void elsewhere() throws Exception {
        try (Subject node = warm(Database.h2(servers.folder.resolve("h2")), servers.brokerPort)) {
            row("20,000 on H2", node, "plain", BACKLOG / 5);
        }
    }

    void slowLinks() throws Exception {
        try (var database = new SlowLink(postgres.port());
                var broker = new SlowLink(servers.brokerPort);
                Subject node = warm(Postgres.at(database.port()), broker.port())) {
            print(
                    "%nWith 2 ms added to each round trip: %,.0f events/s",
                    report.measure("2 ms away", node, "plain", BACKLOG).rate());
        }
    }

    private Subject warm(Database database, int brokerPort) throws IOException, InterruptedException {
        Subject node = Subject.deployed(servers, database, brokerPort, HEAP);
        for (long start = System.nanoTime(); Workloads.secondsSince(start) < 30; ) {
            node.run("plain", BACKLOG / 5);
        }
        return node;
    }

    private void row(String name, Subject node, String workload, int size) throws IOException, InterruptedException {
        double rate = report.measure(name, node, workload, size).rate();
        print("| %s | %,.0f | %.2f |", name, rate, rate / plain);
    }

    void idle() throws Exception {
        try (Subject node = Subject.deployed(servers, postgres.database(), servers.brokerPort, HEAP)) {
            node.run("latency", 10);
            print(
                    "%nAn SQL producer's events, at 20 a second, take %.1f ms at the median",
                    report.measure("SQL producer", node, "sql-latency", 6).p50());
            report.once("200 topics", node, "topics", 1000);
            print("%n%s", countStatements());
        }
    }

    private String countStatements() throws SQLException, InterruptedException {
        // Until the last sample for the charts has been taken, and each queue's depth has been stored.
        Thread.sleep(55_000);
        postgres.sql("SELECT pg_stat_statements_reset()");
        String next = "SELECT pg_snapshot_xmax(pg_current_snapshot())";
        long before = Long.parseLong(postgres.sql(next).get(0));
        Thread.sleep(IDLE_SECONDS * 1000L);
        long writes = Long.parseLong(postgres.sql(next).get(0)) - before;
        long calls = Long.parseLong(postgres.sql(
                        "SELECT SUM(calls) FROM pg_stat_statements WHERE query !~ 'pg_stat_statements|pg_snapshot_xmax|^(SET |BEGIN|COMMIT)'")
                .get(0));
        return String.format(
                Locale.ROOT,
                "Idle with 200 topics: %.1f statements a second, and %d writes",
                (double) calls / IDLE_SECONDS,
                writes);
    }

    /** Straight into the log, as events that have been sent. */
    private void growLog() throws SQLException {
        long head = Long.parseLong(
                postgres.sql("SELECT last_position FROM outbox_head").get(0));
        long end = Math.max(head, 100L * BACKLOG);
        postgres.sql("""
                INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, source, content_type, payload,
                                        size_bytes, created_at, unsent_since, logged_at)
                SELECT n, CAST(lpad(to_hex(n), 32, '0') AS UUID), 'events', 'OrderPlaced', 'key-' || n %% 1000, '/bench',
                       'application/json', to_json(repeat('x', 510)), 512, now(), now(), now()
                  FROM generate_series(%1$d + 1, %2$d) n;
                UPDATE outbox_head SET last_position = %2$d, logged_at = now();
                UPDATE outbox_lane SET cursor_position = %2$d""".formatted(head, end));
    }

    /** Ten minutes of live load, with no vacuum but autovacuum. */
    void endurance() throws Exception {
        postgres.setAutovacuum(true);
        try (Subject node = Subject.deployed(servers, postgres.database(), servers.brokerPort, Subject.HEAP)) {
            node.run("warm", BACKLOG / 5);
            print("%n| minute | events/s | pending table and indexes |%n| --- | --- | --- |");
            for (int minute = 1; minute <= 10; minute++) {
                double rate =
                        report.once("minute " + minute, node, "unvacuumed", 60).rate();
                print(
                        "| %d | %,.0f | %s |",
                        minute,
                        rate,
                        postgres.sql("SELECT pg_size_pretty(pg_total_relation_size('outbox_pending'))")
                                .get(0));
            }
        }
    }
}

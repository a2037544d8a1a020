package org.eeoutbox.bench.runner;

import java.util.List;
import java.util.Locale;

/**
 * Arguments: any of the suites that docs/performance.md names. Or workloads of EE Outbox's, as
 * {@code live:10}, each of which is run once and followed by the database's costliest statements. With a variable such as
 * {@code CONTENDER=harness/Floor}, they are another contender's.
 */
public final class Runner {
    private static final String COSTLIEST = """
            SELECT format('%8s calls %7s ms  %s', calls, round(total_exec_time), left(regexp_replace(query, '\\s+', ' ', 'g'), 110))
              FROM pg_stat_statements WHERE query !~ '^(VACUUM|CHECKPOINT)' ORDER BY total_exec_time DESC LIMIT 8""";

    private Runner() {}

    public static void main(String[] args) throws Exception {
        java.util.logging.LogManager.getLogManager().reset();
        Report report;
        try (var servers = new Servers()) {
            report = new Report(servers);
            if (args.length > 0 && args[0].contains(":")) {
                profile(servers, report, args);
            } else {
                for (String suite : args.length == 0 ? List.of("peers") : List.of(args)) {
                    run(suite, servers, report);
                }
            }
        }
        Report.print(
                "%nNo event was missing. Repeats and order: %s",
                report.faults().isEmpty() ? "no faults" : report.faults());
        // The peers' faults are reported, but most of them promise no order.
        System.exit(
                report.faults().stream()
                                .allMatch(fault -> fault.matches("(Debezium|db-scheduler|Namastack|gruelbox|Spring).*"))
                        ? 0
                        : 1);
    }

    private static void run(String suite, Servers servers, Report report) throws Exception {
        switch (suite.toLowerCase(Locale.ROOT)) {
            case "peers" -> new Comparison(servers, report).run();
            case "inputs" -> new Wide(servers, report).inputs();
            case "set-ups" -> new Wide(servers, report).setUps();
            case "long-log" -> new Scale(servers, report).longLog();
            case "scale" -> new Scale(servers, report).run();
            case "consumers" -> new Consumers(servers, report).run();
            case "behind" -> new Consumers(servers, report).farBehind();
            case "idle" -> new Scale(servers, report).idle();
            case "distant" -> new Scale(servers, report).slowLinks();
            case "endurance" -> new Scale(servers, report).endurance();
            default ->
                throw new IllegalArgumentException(
                        "There is no suite " + suite
                                + "; use peers, inputs, set-ups, long-log, scale, consumers, behind, idle, distant or endurance");
        }
    }

    private static void profile(Servers servers, Report report, String... workloads) throws Exception {
        String[] other = System.getenv().getOrDefault("CONTENDER", "").split("/", 2);
        Postgres postgres = servers.newPostgres(Subject.walLevel(other[0]));
        try (Subject node = other.length == 2
                ? Subject.inJvm(servers, postgres.database(), other[0], other[1])
                : Subject.deployed(
                        servers,
                        postgres.database(),
                        servers.brokerPort,
                        Subject.HEAP,
                        workloads[0].startsWith("effects") ? Consumers.RECEIVER : "")) {
            for (String workload : workloads) {
                String[] parts = workload.split(":", 2);
                postgres.sql("SELECT pg_stat_statements_reset()");
                report.once(workload, node, parts[0], Integer.parseInt(parts[1]));
                postgres.sql(COSTLIEST).forEach(System.out::println);
            }
        }
    }
}

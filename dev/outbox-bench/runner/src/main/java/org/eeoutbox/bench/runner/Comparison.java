package org.eeoutbox.bench.runner;

import static org.eeoutbox.bench.runner.Report.print;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** EE Outbox beside its peers and the floor. All are started first, and then take turns. */
final class Comparison {
    static final String OURS = "EE Outbox";
    static final int BACKLOG = 100_000;
    /** The libraries are no faster on a larger backlog, and would take minutes over it. */
    private static final int LIBRARIES_BACKLOG = 20_000;

    private static final int SECONDS = 8;
    private static final Path TARGET = Path.of("dev/outbox-bench/target");
    private static final String DEBEZIUM = "Debezium";
    private static final String GRUELBOX = "gruelbox";
    private static final String FLOOR = "floor";
    private static final List<String> FIGURES = List.of("drain-broker", "drain", "live", "p50", "p99");

    private record Other(String name, String module, String type) {
        boolean isLibrary() {
            return !name.equals(DEBEZIUM) && !name.equals(FLOOR);
        }
    }

    private static final List<Other> OTHERS = List.of(
            new Other(DEBEZIUM, "debezium", "peer.Debezium"),
            new Other("db-scheduler", "db-scheduler", "peer.DbScheduler"),
            new Other("Namastack", "namastack", "peer.Namastack"),
            new Other(GRUELBOX, "gruelbox", "peer.Gruelbox"),
            new Other("Spring Modulith", "modulith", "peer.Modulith"),
            new Other(FLOOR, "harness", "Floor"));

    private final Servers servers;
    private final Report report;
    private final Map<String, Subject> subjects = new LinkedHashMap<>();

    Comparison(Servers servers, Report report) {
        this.servers = servers;
        this.report = report;
    }

    void run() throws Exception {
        try {
            start(OURS, Subject.deployed(servers, servers.newPostgres().database(), servers.brokerPort, Subject.HEAP));
            for (Other other : OTHERS) {

                start(other.name(), Subject.inJvm(servers, other.module(), other.type()));
            }
            for (String workload : List.of("drain-broker", "drain", "live", "latency")) {
                report.alternate(subjects.entrySet().stream()
                        .map(subject -> new Report.Run(
                                subject.getKey() + " " + workload,
                                subject.getValue(),
                                workload,
                                workload.startsWith("drain") ? backlog(subject.getKey()) : SECONDS))
                        .toList());
            }
        } finally {
            for (Subject subject : subjects.values()) {
                subject.close();
            }
        }
        figures();
        ratios();
    }

    private void start(String name, Subject subject) throws IOException, InterruptedException {
        subjects.put(name, subject);
        report.once(name + " warm-up", subject, "warm", backlog(name) / 5);
    }

    private static int backlog(String name) {
        return OTHERS.stream().anyMatch(other -> other.name().equals(name) && other.isLibrary())
                ? LIBRARIES_BACKLOG
                : BACKLOG;
    }

    private void figures() throws IOException {
        var lines = new ArrayList<>(List.of("contender\tworkload\tmedian"));
        var drains = new LinkedHashMap<String, Double>();
        print(
                "%n| | drain, broker was down | drain, relay was down | live | p50, ms | p99, ms |%n| --- | --- | --- | --- | --- | --- |");
        for (String name : subjects.keySet()) {
            print(
                    "| " + name + " | %,.0f | %,.0f | %,.0f | %.2f | %.1f |",
                    FIGURES.stream().map(figure -> get(name, figure)).toArray());
            FIGURES.forEach(
                    figure -> lines.add(String.format(Locale.ROOT, "%s\t%s\t%.2f", name, figure, get(name, figure))));
            drains.put(name, get(name, "drain-broker"));
        }
        Files.write(TARGET.resolve("results.tsv"), lines);
        Files.writeString(TARGET.resolve("drain.svg"), Chart.of(drains));
    }

    private void ratios() {
        print("%n| EE Outbox | to Debezium | target | to the best library | target |%n| --- | --- | --- | --- | --- |");
        rate("drain-broker", "1", "10");
        rate("drain", "0.8", "8");
        rate("live", "1", "1.6");
        for (String figure : List.of("p50", "p99")) {
            double ours = get(OURS, figure);
            print(
                    "| %s | %.2f | below 1 | %.2f of gruelbox's | at most 2 |",
                    figure, ours / get(DEBEZIUM, figure), ours / get(GRUELBOX, figure));
        }
    }

    private void rate(String figure, String ofDebezium, String ofLibrary) {
        double best = OTHERS.stream()
                .filter(Other::isLibrary)
                .mapToDouble(other -> get(other.name(), figure))
                .max()
                .orElseThrow();
        double ours = get(OURS, figure);
        print(
                "| %s | %.2f | at least %s | %.2f | at least %s |",
                figure, ours / get(DEBEZIUM, figure), ofDebezium, ours / best, ofLibrary);
    }

    private double get(String name, String figure) {
        return switch (figure) {
            case "p50" -> report.get(name + " latency").p50();
            case "p99" -> report.get(name + " latency").p99();
            default -> report.get(name + " " + figure).rate();
        };
    }
}

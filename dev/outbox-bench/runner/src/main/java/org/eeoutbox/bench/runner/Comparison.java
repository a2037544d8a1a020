package org.eeoutbox.bench.runner;

import static org.eeoutbox.bench.runner.Report.print;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.eeoutbox.bench.Result;

/** EE Outbox beside its peers and the floor. */
final class Comparison {
    static final String OURS = "EE Outbox";
    static final int BACKLOG = 100_000;

    /** The peers are no faster on a larger backlog, and would take minutes over it. */
    private static final int PEERS_BACKLOG = 20_000;

    private static final int SECONDS = 10;
    private static final String FLOOR = "floor";
    private static final String ENVELOPE = "floor, with our envelope";

    private record Other(String name, String module, String type) {
        boolean isPeer() {
            return !module.equals("harness");
        }
    }

    private static final List<Other> OTHERS = List.of(
            new Other(FLOOR, "harness", "Floor"),
            new Other(ENVELOPE, "harness", "Floor$WithEnvelope"),
            new Other("db-scheduler 16.7.1", "db-scheduler", "peer.DbScheduler"),
            new Other("Namastack 1.6.0", "namastack", "peer.Namastack"),
            new Other("gruelbox 4.2.268", "gruelbox", "peer.Gruelbox"),
            new Other("Spring Modulith 2.1.1", "modulith", "peer.Modulith"),
            new Other("the broker alone", "harness", "BrokerOnly"));

    private final Servers servers;
    private final Report report;

    Comparison(Servers servers, Report report) {
        this.servers = servers;
        this.report = report;
    }

    void run() throws Exception {
        try (Subject ours = Subject.deployed(servers, servers.newDatabase(), servers.brokerPort, "2g")) {
            measure(OURS, ours, BACKLOG);
            ours.run("commits", 3);
            report.measure("no event", ours, "commits", SECONDS / 2);
        }
        for (Other other : OTHERS) {
            try (Subject subject = Subject.inJvm(servers, servers.newDatabase(), other.module(), other.type())) {
                measure(other.name(), subject, other.isPeer() ? PEERS_BACKLOG : BACKLOG);
            }
        }
        var drains = new LinkedHashMap<String, Double>();
        print("%n| | drain, events/s | live, events/s | p50, ms | p99, ms |%n| --- | --- | --- | --- | --- |");
        for (String name :
                Stream.concat(Stream.of(OURS), OTHERS.stream().map(Other::name)).toList()) {
            Result latency = report.get(name + " latency");
            drains.put(name, rate(name + " drain"));
            print(
                    "| %s | %,.0f | %,.0f | %.1f | %.1f |",
                    name, rate(name + " drain"), rate(name + " live"), latency.p50(), latency.p99());
        }
        print("| the EJB transaction without an event | | %,.0f | | |", rate("no event"));
        ratios();
        drains.remove("the broker alone");
        Files.writeString(Path.of("dev/outbox-bench/target/drain.svg"), Chart.of(drains));
    }

    private void measure(String name, Subject subject, int backlog) throws IOException, InterruptedException {
        report.once(name + " warm-up", subject, "warm", backlog / 5);
        report.measure(name + " drain", subject, "drain", backlog);
        report.measure(name + " live", subject, "live", SECONDS);
        report.measure(name + " latency", subject, "latency", SECONDS);
    }

    private void ratios() {
        double drain = rate(OURS + " drain");
        double live = rate(OURS + " live");
        Result latency = report.get(OURS + " latency");
        print("%n| EE Outbox | ratio | target |%n| --- | --- | --- |");
        print(
                "| drain, to the best peer | %.1f | at least 10 |",
                drain / peers("drain", Result::rate).getMax());
        print("| drain, to the floor | %.2f | at least 0.8 |", drain / rate(FLOOR + " drain"));
        print("| drain, to the floor with our envelope | %.2f | |", drain / rate(ENVELOPE + " drain"));
        print(
                "| live, to the best peer | %.2f | at least 1.5 |",
                live / peers("live", Result::rate).getMax());
        print("| live, to the transaction without an event | %.2f | at least 0.6 |", live / rate("no event"));
        print(
                "| p50, to the best peer's | %.2f | at most 2 |",
                latency.p50() / peers("latency", Result::p50).getMin());
        print(
                "| p99, to the best peer's | %.2f | at most 1.5 |",
                latency.p99() / peers("latency", Result::p99).getMin());
    }

    private DoubleSummaryStatistics peers(String workload, ToDoubleFunction<Result> figure) {
        return OTHERS.stream()
                .filter(Other::isPeer)
                .map(peer -> report.get(peer.name() + " " + workload))
                .mapToDouble(figure)
                .summaryStatistics();
    }

    private double rate(String name) {
        return report.get(name).rate();
    }
}

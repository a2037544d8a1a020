package org.eeoutbox.bench.runner;

import static org.eeoutbox.bench.runner.Report.print;

import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.bench.Workloads;

/** From the commit, the log or the broker to a handler's effect, each beside what a team would otherwise have. */
final class Consumers {
    static final String RECEIVER = "-Doutbox.receive.effects.from=queue:received";

    private static final int BACKLOG = 30_000;
    private static final int SECONDS = 8;

    private final Servers servers;
    private final Report report;

    Consumers(Servers servers, Report report) {
        this.servers = servers;
        this.report = report;
    }

    void run() throws Exception {

        try (Subject ours = Subject.deployed(
                        servers, servers.newPostgres().database(), servers.brokerPort, Subject.HEAP, RECEIVER);
                Subject modulith = Subject.inJvm(servers, "modulith", "module.ModuleListener")) {
            warm(modulith, 60, "effects:4");
            warm(ours, 90, "effects:4", "effects-received:5000", "effects-by-hand:5000", "effects-alone:5000");
            report.alternate(List.of(
                    new Report.Run("live", ours, "effects", SECONDS),
                    new Report.Run("Spring Modulith", modulith, "effects", SECONDS),
                    new Report.Run("no consumer", ours, "effects-none", SECONDS)));
            report.alternate(Stream.of("effects-backlog", "effects-alone", "effects-received", "effects-by-hand")
                    .map(workload -> new Report.Run(workload, ours, workload, BACKLOG))
                    .toList());
        }
        print("%n| work | events/s | beside | events/s | ratio |%n| --- | --- | --- | --- | --- |");
        row("publish to effect", "live", "Spring Modulith 2.1.1's module listener", "Spring Modulith");
        row("publishing with no consumer", "no consumer", "the same", "Spring Modulith");
        row("a backlog in the log", "effects-backlog", "the handler's transactions alone", "effects-alone");
        row("from Artemis to effect", "effects-received", "a consumer that calls `Inbox.once`", "effects-by-hand");
    }

    void farBehind() throws Exception {
        try (Subject ours = Subject.deployed(servers, servers.newPostgres().database(), servers.brokerPort, "256m")) {
            warm(ours, 60, "effects-backlog:20000");
            report.measure("plain", ours, "effects-backlog", BACKLOG);
            double parked =
                    report.once("parked", ours, "effects-parked", 1_000_000).rate();
            print(
                    "%n1,000,000 behind, with 10,000 keys parked, in 256 MB: %,.0f events/s, or %.2f of the plain %,.0f",
                    parked,
                    parked / report.get("plain").rate(),
                    report.get("plain").rate());
        }
    }

    private static void warm(Subject subject, int seconds, String... workloads) throws Exception {
        for (long start = System.nanoTime(); Workloads.secondsSince(start) < seconds; ) {
            for (String workload : workloads) {
                String[] parts = workload.split(":", 2);
                subject.run(parts[0], Integer.parseInt(parts[1]));
            }
        }
    }

    private void row(String work, String ours, String other, String theirs) {
        double rate = report.get(ours).rate();
        print(
                "| %s | %,.0f | %s | %,.0f | %.2f |",
                work,
                rate,
                other,
                report.get(theirs).rate(),
                rate / report.get(theirs).rate());
    }
}

package org.eeoutbox.bench.runner;

import static org.eeoutbox.bench.runner.Report.print;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.Server;

/** EE Outbox away from the path that the comparison times: other inputs, and other set-ups. */
final class Wide {
    private static final int SECONDS = 4;
    private static final String FACTORY = """
            /socket-binding-group=standard-sockets/remote-destination-outbound-socket-binding=bench:add(host=127.0.0.1, port=%s)
            /subsystem=messaging-activemq/remote-connector=bench:add(socket-binding=bench)
            /subsystem=messaging-activemq/connection-factory=bench:add(connectors=[bench], entries=[java:/jms/bench], enable-amq1-prefix=false)""";
    private static final List<Input> INPUTS = List.of(
            new Input("live", SECONDS),
            new Input("live-10-events", SECONDS),
            new Input("live-1000-events", SECONDS),
            new Input("live-65536-bytes", SECONDS),
            new Input("drain-100-bytes", 100_000),
            new Input("drain-65536-bytes", 3000),
            new Input("drain-1048576-bytes", 160));

    private final Servers servers;
    private final Report report;
    private final String broker;

    private record Input(String workload, int size) {}

    Wide(Servers servers, Report report) {
        this.servers = servers;
        this.report = report;
        broker = "tcp://127.0.0.1:" + servers.brokerPort;
    }

    void inputs() throws Exception {
        try (Subject ours = Subject.deployed(servers, servers.newPostgres().database(), servers.brokerPort, "2g");
                Subject floor = Subject.inJvm(servers, "harness", "Floor")) {
            ours.run("warm", Comparison.BACKLOG / 5);
            floor.run("warm", Comparison.BACKLOG / 5);
            print("%n| workload | EE Outbox, events/s | floor | ratio |%n| --- | --- | --- | --- |");
            for (Input input : INPUTS) {
                String name = input.workload();
                report.alternate(List.of(
                        new Report.Run(name, ours, name, input.size()),
                        new Report.Run("floor " + name, floor, name, input.size())));
                double rate = report.get(name).rate();
                double bare = report.get("floor " + name).rate();
                print("| %s | %,.0f | %,.0f | %.2f |", name, rate, bare, rate / bare);
            }
        }
    }

    void setUps() throws Exception {
        print("%n| set-up | drain, events/s | live, events/s | p50, ms |%n| --- | --- | --- | --- |");
        library("Payara Micro", servers.payara(), servers.newPostgres().database(), broker);
        library(
                "WildFly",
                servers.wildFly("standalone.xml", ""),
                servers.newPostgres().database(),
                broker);
        library(
                "WildFly's connection factory",
                servers.wildFly("standalone-full.xml", FACTORY.formatted(servers.brokerPort)),
                servers.newPostgres().database(),
                "jndi:java:/jms/bench");
        Map<String, Path> both =
                Map.of("outbox", Path.of("outbox-ear/target/outbox-micro.war").toAbsolutePath(), "bench", withClient());
        row(
                "outbox-client",
                Subject.deployed(
                        servers,
                        servers.payara(),
                        servers.newPostgres().database(),
                        both,
                        "/bench/client",
                        broker,
                        Subject.HEAP),
                false);
        String mariaDb = System.getenv("MARIADB_URL");
        if (mariaDb != null) {
            library("MariaDB", servers.payara(), new Database(mariaDb, "bench", "bench"), broker);
        }
    }

    private void library(String name, Server server, Database database, String brokerUrl) throws Exception {
        row(
                name,
                Subject.deployed(
                        servers, server, database, Map.of("bench", Subject.WAR), "/bench/run", brokerUrl, Subject.HEAP),
                true);
    }

    private void row(String name, Subject subject, boolean drains) throws IOException, InterruptedException {
        try (subject) {
            subject.run("warm", Comparison.BACKLOG / 10);
            print(
                    "| %s | %s | %,.0f | %.1f |",
                    name,
                    drains
                            ? Math.round(report.measure(name + " drain", subject, "drain", Comparison.BACKLOG / 2)
                                    .rate())
                            : "",
                    report.measure(name + " live", subject, "live", SECONDS).rate(),
                    report.measure(name + " latency", subject, "latency", SECONDS)
                            .p50());
        }
    }

    /** The same application, with the client in place of the library. */
    private Path withClient() throws IOException {
        Path war = Files.copy(Subject.WAR, servers.folder.resolve("client.war"));
        try (FileSystem zip = FileSystems.newFileSystem(war);
                Stream<Path> entries = Files.walk(zip.getPath("WEB-INF"));
                Stream<Path> built = Files.list(Path.of("extensions/outbox-client/target"))) {
            for (Path entry : entries.toList()) {
                if (entry.toString()
                        .matches(".*/(outbox-(ejb|core)-.*jar|deployed/(?!Orders|Pool|Client|Workload).*class)")) {
                    Files.delete(entry);
                }
            }
            Files.copy(
                    built.filter(jar -> jar.toString().matches(".*[\\dT]\\.jar"))
                            .findAny()
                            .orElseThrow(),
                    zip.getPath("WEB-INF/lib/outbox-client.jar"));
        }
        return war;
    }
}

package org.eeoutbox.bench.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.bench.Result;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.Server;

/** A contender that is running, and takes workloads. */
interface Subject extends Closeable {
    String HEAP = "1g";
    Path WAR = Path.of("dev/outbox-bench/ee-outbox/target/bench.war").toAbsolutePath();

    Result run(String workload, int size) throws IOException, InterruptedException;

    /** A peer or a baseline, in a JVM and on a database of its own. */
    static Subject inJvm(Servers servers, String module, String type) throws IOException, SQLException {
        return inJvm(servers, servers.newPostgres(walLevel(module)).database(), module, type);
    }

    static String walLevel(String module) {
        return module.equals("debezium") ? "logical" : "replica";
    }

    static Subject inJvm(Servers servers, Database database, String module, String type) throws IOException {
        Path target = Path.of("dev/outbox-bench", module, "target");
        var arguments = new ArrayList<>(servers.javaOptions(HEAP));
        arguments.addAll(List.of(
                Servers.LOGGING,
                "-Dorg.springframework.boot.logging.LoggingSystem=none",
                "-cp",
                target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("classpath.txt")),
                "org.eeoutbox.bench.Main",
                "org.eeoutbox.bench." + type,
                database.url() + "?user=postgres",
                // Their fastest, though it turns off the broker's back-pressure.
                "tcp://127.0.0.1:" + servers.brokerPort + "?producerWindowSize=-1"));
        Process process = Servers.java(arguments);
        return new Subject() {
            @Override
            public Result run(String workload, int size) throws IOException {
                process.outputWriter(UTF_8).append(workload + " " + size + "\n").flush();
                return Result.parse(requireNonNull(process.inputReader(UTF_8).readLine(), type + " has failed"));
            }

            @Override
            public void close() throws IOException {
                // At the end of its input it lets go of what it has stopped.
                process.getOutputStream().close();
                process.onExit()
                        .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                        .join()
                        .destroyForcibly();
            }
        };
    }

    /** EE Outbox on Payara Micro, set up as {@code start.sh} does it. It has the broker's address, and any further system properties. */
    static Subject deployed(Servers servers, Database database, int brokerPort, String heap, String... properties)
            throws IOException, InterruptedException {
        return deployed(
                servers,
                servers.payara(),
                database,
                Map.of("bench", WAR),
                "/bench/run",
                "tcp://127.0.0.1:" + brokerPort,
                heap,
                properties);
    }

    /** The same on any server, with the archives by their names, and the path that takes the workloads. */
    static Subject deployed(
            Servers servers,
            Server server,
            Database database,
            Map<String, Path> archives,
            String path,
            String brokerUrl,
            String heap,
            String... properties)
            throws IOException, InterruptedException {
        String options = String.join(" ", servers.javaOptions(heap)) + " -Dconsumer.url=tcp://127.0.0.1:"
                + servers.brokerPort + " " + String.join(" ", properties) + " "
                + System.getenv().getOrDefault("JAVA_OPTS", "");
        server.start(database, archives, Map.of("OUTBOX_BROKER_URL", brokerUrl, "JAVA_OPTS", options));
        server.awaitReady(List.of(path));
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return new Subject() {
            @Override
            public Result run(String workload, int size) throws IOException, InterruptedException {
                HttpResponse<String> response = client.send(
                        HttpRequest.newBuilder(
                                        URI.create(server.url() + path + "?workload=" + workload + "&size=" + size))
                                .POST(HttpRequest.BodyPublishers.noBody())
                                .timeout(Duration.ofMinutes(14))
                                .build(),
                        HttpResponse.BodyHandlers.ofString(UTF_8));
                if (response.statusCode() != 200) {
                    throw new IOException("The workload failed; see " + server.log());
                }
                return Result.parse(response.body());
            }

            @Override
            public void close() {
                try {
                    server.stop();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        };
    }
}

package org.eeoutbox.bench.runner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.launcher.WildFly;

/** One Artemis and any number of PostgreSQL servers, on loopback and with durable commits. */
final class Servers implements AutoCloseable {
    static final Path BUILD = Path.of("dev/outbox-launcher/target").toAbsolutePath();

    /** At its default level, Artemis writes an audit line for every message. */
    static final String LOGGING = "-Djava.util.logging.config.file=dev/outbox-bench/logging.properties";

    final Path folder;
    final int brokerPort = freePort();
    private final List<Postgres> databases = new ArrayList<>();
    private final Process broker;

    Servers() throws IOException {
        folder = Files.createTempDirectory(
                Files.createDirectories(Path.of("dev/outbox-bench/target").toAbsolutePath()), "run");
        // The agent ends it with this JVM.
        broker = java(List.of(
                "-javaagent:" + BUILD.resolve("launcher.jar"),
                LOGGING,
                "-Xms6g",
                "-Xmn3g",
                "-Xmx6g",
                "-XX:+UseParallelGC",
                "-XX:+AlwaysPreTouch",
                "-cp",
                System.getProperty("java.class.path"),
                BrokerMain.class.getName(),
                folder.resolve("artemis").toString(),
                "" + brokerPort));
        if (!"ready".equals(broker.inputReader().readLine())) {
            throw new IOException("The broker did not start");
        }
    }

    static Process java(List<String> arguments) throws IOException {
        var command = new ArrayList<>(List.of(tool("java")));
        command.addAll(arguments);
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for every contender's JVM. Its database's server is taken to be the one that was started last. */
    List<String> javaOptions(String heap) {
        return List.of(
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "-XX:+AlwaysPreTouch",
                "-Dbench.folder=" + folder,
                "-Dbroker.pid=" + broker.pid(),
                "-Ddatabase.pid="
                        + (databases.isEmpty()
                                ? ""
                                : databases.get(databases.size() - 1).pid()));
    }

    /** A collection in the broker takes a tenth of a drain's time, and would hit some runs and not others. */
    void collectGarbage() throws IOException, InterruptedException {
        new ProcessBuilder(tool("jcmd"), String.valueOf(broker.pid()), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    Server payara() throws IOException {
        return new PayaraMicro(BUILD, Files.createTempDirectory(folder, "payara"), freePort());
    }

    Server wildFly(String profile, String commands) throws IOException {
        return new WildFly(BUILD, Files.createTempDirectory(folder, "wildfly"), freePort(), profile, commands);
    }

    Postgres newPostgres() throws IOException, SQLException {
        return newPostgres("replica");
    }

    Postgres newPostgres(String walLevel) throws IOException, SQLException {
        var server = new Postgres(Files.createTempDirectory(folder, "postgres"), walLevel);
        databases.add(server);
        return server;
    }

    @Override
    public void close() throws IOException {
        broker.destroyForcibly().onExit().join();
        for (Postgres database : databases) {
            database.close();
        }
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.sorted(Comparator.reverseOrder())
                    .filter(path -> !path.endsWith("server.log"))
                    .forEach(path -> path.toFile().delete());
        }
    }
}

package org.eeoutbox.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An application server as a child process, on loopback, with the data source {@code jdbc/outbox}. */
public abstract class Server {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(40);
    private static final Pattern OUR_FAILURE = Pattern.compile("EE Outbox cannot start\\. (.*)");
    private static final Pattern CAUSE = Pattern.compile("(?m)^Caused by: (.*)");
    private static final Pattern SEVERE = Pattern.compile("(?m)^(?:\\S+ (?:SEVERE|ERROR) \\S+ |(?=Error))(.*)");

    /** The folder {@code dev/outbox-launcher/target}. */
    final Path build;
    /** For the server's files and its log. */
    final Path folder;

    final int port;
    final Map<String, String> environment = new HashMap<>();
    private volatile @Nullable Process process;

    Server(Path build, Path folder, int port) {
        this.build = build;
        this.folder = folder;
        this.port = port;
    }

    /** Writes the server's files, and returns the JVM's arguments. Archives are by the names to deploy them under. */
    abstract List<String> prepare(Database database, Map<String, Path> archives)
            throws IOException, InterruptedException;

    /** What the log says once the server has tried to deploy everything. */
    abstract Pattern started();

    /** What can be done only once the server runs. */
    void afterStart() throws IOException, InterruptedException {}

    /**
     * Starts the process.
     *
     * @param variables added to this process's; secrets go here and not on the command line
     */
    public Process start(Database database, Map<String, Path> archives, Map<String, String> variables)
            throws IOException, InterruptedException {
        environment.clear();
        environment.putAll(System.getenv());
        environment.putAll(variables);
        environment.putAll(Map.of(
                "OUTBOX_DB_URL",
                database.url(),
                "OUTBOX_DB_USER",
                database.user(),
                "OUTBOX_DB_PASSWORD",
                database.password()));
        deleteTree(scratch());
        Files.createDirectories(scratch());
        if (Files.exists(output())) {
            Files.move(output(), folder.resolve("server.previous.log"), StandardCopyOption.REPLACE_EXISTING);
        }

        var command = new ArrayList<>(
                List.of(java(), "-javaagent:" + build.resolve("launcher.jar"), "-Djava.io.tmpdir=" + scratch()));
        Pattern.compile("\\s+")
                .splitAsStream(environment.getOrDefault("JAVA_OPTS", ""))
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(prepare(database, new TreeMap<>(archives)));
        Process started = builder(command).redirectOutput(output().toFile()).start();
        process = started;
        return started;
    }

    String java() {
        return Path.of(environment.getOrDefault("SERVER_JAVA_HOME", System.getProperty("java.home")), "bin", "java")
                .toString();
    }

    /** Is emptied at each start. */
    Path scratch() {
        return folder.resolve("scratch");
    }

    private ProcessBuilder builder(List<String> command) {
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(environment);
        return builder;
    }

    /** Runs one of the server's own tools, and returns its output. */
    String tool(List<String> arguments) throws IOException, InterruptedException {
        Process tool = builder(Stream.concat(Stream.of(java(), "-XX:TieredStopAtLevel=1"), arguments.stream())
                        .toList())
                .start();
        tool.getOutputStream().close();
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        if (tool.waitFor() != 0) {
            throw new StartFailure(
                    "a command to the server failed: " + output.strip().replaceAll("\\s+", " "));
        }
        return output;
    }

    void copyDriver(Database database, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (String jar : database.kind().equals("h2")
                ? List.of(database.driverJar(), "h2.jar")
                : List.of(database.driverJar())) {
            Files.copy(build.resolve("lib").resolve(jar), folder.resolve(jar));
        }
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Server.class.getResourceAsStream("/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Copies an archive under the name of its application. */
    static Path named(String name, Path archive, Path folder) throws IOException {
        String file = archive.getFileName().toString();
        return Files.copy(archive, folder.resolve(name + file.substring(file.lastIndexOf('.'))));
    }

    /** Waits until the server has started, and checks each path: a server is "ready" after a failed deployment too. */
    public void awaitReady(List<String> paths) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!started().matcher(readLog()).find()) {
            if (requireNonNull(process).waitFor(200, TimeUnit.MILLISECONDS)
                    || System.nanoTime() - start > START_TIMEOUT.toNanos()) {
                throw failure("the server did not start");
            }
        }
        try {
            afterStart();
        } catch (StartFailure e) {
            throw OUR_FAILURE.matcher(readLog()).find() ? failure("the deployment failed") : e;
        }
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        for (String path : paths) {
            var request = HttpRequest.newBuilder(URI.create(url() + path)).timeout(Duration.ofMinutes(1));
            try {
                if (client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                                .statusCode()
                        != 200) {
                    throw failure("the deployment failed");
                }
            } catch (IOException e) {
                throw failure("the server does not answer");
            }
        }
    }

    private StartFailure failure(String what) throws IOException {
        String log = readLog();
        String cause = Stream.of(OUR_FAILURE, CAUSE, SEVERE)
                .flatMap(pattern -> pattern.matcher(log).results().reduce((earlier, later) -> later).stream())
                .map(found -> ": " + found.group(1))
                .findFirst()
                .orElse("");
        return new StartFailure(what + cause + " (see " + log() + ")");
    }

    private String readLog() throws IOException {
        return Files.exists(log()) ? new String(Files.readAllBytes(log()), UTF_8) : "";
    }

    /** Asks the server to stop, which lets the relay finish its batch, and kills it if it does not. */
    public void stop() throws InterruptedException {
        Process running = process;
        if (running != null) {
            running.toHandle().destroy();
            if (!running.waitFor(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                running.destroyForcibly().waitFor();
            }
        }
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Path log() {
        return output();
    }

    private Path output() {
        return folder.resolve("server.log");
    }

    /** For the listeners that a full server insists on. */
    static int anyFreePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void copyTree(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path path : tree.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> tree = Files.walk(root)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}

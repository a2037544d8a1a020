package org.eeoutbox.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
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
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Payara Micro as a child process, on loopback, with the data source {@code jdbc/outbox}. */
public final class PayaraMicro {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(4);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(40);
    private static final Pattern OUR_FAILURE = Pattern.compile("EE Outbox cannot start\\. (.*)");
    private static final Pattern CAUSE = Pattern.compile("(?m)^Caused by: (.*)");
    private static final Pattern SEVERE = Pattern.compile("(?m)^(?:\\S+ SEVERE \\S+ |(?=Error))(.*)");

    private final Path build;
    private final Path folder;
    private final int port;

    /**
     * Describes a server.
     *
     * @param build the folder {@code server-config/target}
     * @param folder for the server's files and its log
     */
    public PayaraMicro(Path build, Path folder, int port) {
        this.build = build;
        this.folder = folder;
        this.port = port;
    }

    /** Writes the boot files, and returns the arguments that use them. */
    public List<String> arguments(Database database) throws IOException {
        Files.createDirectories(folder);
        Path resources = Files.move(
                copy(database.kind() + "-resources.xml"),
                folder.resolve("resources.xml"),
                StandardCopyOption.REPLACE_EXISTING);
        Path postboot = Files.writeString(folder.resolve("postboot.txt"), "add-resources \"" + resources + "\"\n");
        return List.of(
                "--nohazelcast",
                "--disablephonehome",
                "--logproperties",
                copy("logging.properties").toString(),
                "--prebootcommandfile",
                copy("preboot.txt").toString(),
                "--postbootcommandfile",
                postboot.toString(),
                "--addlibs",
                build.resolve("lib/postgresql.jar").toString());
    }

    private Path copy(String name) throws IOException {
        try (InputStream in = requireNonNull(PayaraMicro.class.getResourceAsStream("/payara/" + name))) {
            return Files.write(folder.resolve(name), in.readAllBytes());
        }
    }

    /**
     * Starts the process.
     *
     * @param archives by context root
     * @param environment added to this process's; secrets go here and not on the command line
     */
    public Process start(Database database, Map<String, Path> archives, Map<String, String> environment)
            throws IOException {
        Path scratch = folder.resolve("scratch");
        deleteTree(scratch);
        Files.createDirectories(scratch);
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-javaagent:" + build.resolve("launcher.jar"));
        command.add("-Djava.io.tmpdir=" + scratch);
        String options = environment.getOrDefault("JAVA_OPTS", System.getenv().getOrDefault("JAVA_OPTS", ""));
        Pattern.compile("\\s+")
                .splitAsStream(options)
                .filter(option -> !option.isEmpty())
                .forEach(command::add);
        command.addAll(List.of("-jar", build.resolve("payara-micro.jar").toString(), "--port", String.valueOf(port)));
        command.addAll(arguments(database));
        for (var archive : new TreeMap<>(archives).entrySet()) {
            // The file's name becomes the application's.
            Path copy = Files.copy(archive.getValue(), scratch.resolve(archive.getKey() + ".war"));
            command.addAll(List.of("--deploy", copy.toString()));
        }
        if (Files.exists(log())) {
            Files.move(log(), folder.resolve("server.previous.log"), StandardCopyOption.REPLACE_EXISTING);
        }
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().putAll(environment);
        builder.environment().put("OUTBOX_DB_URL", database.url());
        builder.environment().put("OUTBOX_DB_USER", database.user());
        builder.environment().put("OUTBOX_DB_PASSWORD", database.password());
        return builder.redirectErrorStream(true).redirectOutput(log().toFile()).start();
    }

    /** Waits until the server has started, and checks each path: Payara says "ready" after a failed deployment too. */
    public void awaitReady(Process process, List<String> paths) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!readLog().contains(" ready in ")) {
            if (process.waitFor(200, TimeUnit.MILLISECONDS) || System.nanoTime() - start > START_TIMEOUT.toNanos()) {
                throw failure("the server did not start");
            }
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
        return new String(Files.readAllBytes(log()), UTF_8);
    }

    /** Asks the server to stop, which lets the relay finish its batch, and kills it if it does not. */
    public static void stop(Process process) throws InterruptedException {
        process.toHandle().destroy();
        if (!process.waitFor(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
            process.destroyForcibly().waitFor();
        }
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Path log() {
        return folder.resolve("server.log");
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

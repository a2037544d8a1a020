package org.eeoutbox.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code start.sh}, as a new user runs it, from a path with spaces. It keeps its port and data folder. */
public final class StartScript implements AutoCloseable {
    public final int port = Scratch.port();
    public final String url = "http://127.0.0.1:" + port;
    private final Path data = Scratch.folder("my data");
    private final Path output = Scratch.folder("output").resolve("start.txt");
    private Process script;

    /** Returns what it has printed when it is running or has ended. */
    public String start(Map<String, String> variables, String... arguments) throws Exception {
        // Maven has just built everything, and must not be run again from within itself.
        Files.writeString(Scratch.CHECKOUT.resolve("dev/outbox-launcher/target/built"), "");
        Path link =
                Files.createSymbolicLink(Files.createTempDirectory("outbox").resolve("my checkout"), Scratch.CHECKOUT);
        var command =
                new ArrayList<>(List.of(link.resolve("server-config/start.sh").toString()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment()
                .putAll(Map.of(
                        "OUTBOX_HTTP_PORT",
                        "" + port,
                        "OUTBOX_DATA_DIR",
                        data.toString(),
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
        builder.environment().putAll(variables);
        script = builder.start();
        script.onExit()
                .thenRun(() -> Stream.of(link, link.getParent())
                        .forEach(path -> path.toFile().delete()));
        eventually(
                () -> assertThat(!script.isAlive() || Files.readString(output).contains("Log in"))
                        .isTrue());
        return Files.readString(output);
    }

    public Process process() {
        return script;
    }

    /** Kills the server as {@code kill -9} does, whereupon the script ends. */
    public void killServer() throws InterruptedException {
        script.descendants().forEach(ProcessHandle::destroyForcibly);
        script.waitFor();
    }

    @Override
    public void close() throws InterruptedException {
        if (script != null) {
            script.destroy();
            script.waitFor();
        }
    }
}

package org.eeoutbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A server process that a test starts. It ends with this JVM at the latest. */
public final class Daemon {
    private final Process process;
    private final Path log;

    public Daemon(Path log, Map<String, String> environment, List<String> command) {
        this.log = log;
        var builder = new ProcessBuilder(command)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException("It is not installed; see docs/testing.md", e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Runs a class of the tests' own class path. */
    public static Daemon java(Path log, Class<?> main, String... arguments) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-javaagent:" + Scratch.CHECKOUT.resolve("dev/outbox-launcher/target/launcher.jar"),
                "-XX:TieredStopAtLevel=" + Integer.getInteger("compiler.level", 1),
                "-Xmx1g",
                "-Djava.util.logging.config.file="
                        + Scratch.CHECKOUT.resolve("dev/outbox-tests/src/test/resources/logging.properties"),
                main.getName()));
        command.addAll(List.of(arguments));
        return new Daemon(log, Map.of("CLASSPATH", System.getProperty("java.class.path")), command);
    }

    /** Has it killed when the test or class that started it has ended. */
    public Daemon stopLater() {
        Leftovers.later(this::kill);
        return this;
    }

    /** Waits until its output has this text. */
    public Daemon await(String text) {
        eventually(() -> assertThat(!process.isAlive() || output().contains(text))
                .as("%s has %s", log, text)
                .isTrue());
        assertThat(output()).contains(text);
        return this;
    }

    private String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9} does, with its children. */
    public void kill() {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}

package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.testing.Scratch;

/** Artemis in a process of its own, which keeps its port and journal when it is killed. */
final class BrokerProcess implements AutoCloseable {
    final int port = Scratch.port();
    private final Path folder = Scratch.folder("artemis");
    private Process process;

    public static void main(String[] args) throws Exception {
        new Broker(Path.of(args[0]), Integer.parseInt(args[1])).start();
        System.out.println("broker ready");
        Thread.currentThread().join();
    }

    String url() {
        return "tcp://127.0.0.1:" + port;
    }

    void start() throws IOException {
        Path log = folder.resolve("broker.log");
        Path build = Scratch.CHECKOUT.resolve("server-config/target");
        String classes = String.join(
                File.pathSeparator, build + "/lib/*", Scratch.CHECKOUT + "/outbox-tests/target/test-classes");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-javaagent:" + build.resolve("launcher.jar"),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx1g",
                        "-Djava.util.logging.config.file="
                                + Scratch.CHECKOUT.resolve("outbox-tests/src/test/resources/logging.properties"),
                        "-cp",
                        classes,
                        BrokerProcess.class.getName(),
                        folder.toString(),
                        "" + port)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        eventually(() -> assertThat(Files.readString(log)).contains("broker ready"));
    }

    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Override
    public void close() throws InterruptedException {
        kill();
    }
}

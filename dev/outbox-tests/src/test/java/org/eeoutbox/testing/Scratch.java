package org.eeoutbox.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Places and ports for the servers that tests start. */
public final class Scratch {
    public static final Path CHECKOUT =
            Path.of(System.getProperty("checkout", "../..")).toAbsolutePath();

    // Without digits, since brokers keep their messages in numbered files that also end in ".log".
    private static final Pattern LOG = Pattern.compile("\\D+\\.log|start\\.txt");

    private static final AtomicInteger NAMES = new AtomicInteger();

    // Below the range of outgoing connections, which could take a port while its server is down. Each JVM that runs
    // tests beside others has a part of its own.
    private static final AtomicInteger PORTS =
            new AtomicInteger(10_000 + 5000 * Integer.getInteger("fork", 1) + new Random().nextInt(2000));

    private Scratch() {}

    /** A new folder under {@code target}. When the test or class that asked for it has ended, only its logs are left. */
    public static Path folder(String name) {
        try {
            Path folder = Files.createTempDirectory(
                    Files.createDirectories(CHECKOUT.resolve("dev/outbox-tests/target/servers")), name);
            Leftovers.later(() -> keepOnlyLogs(folder));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void keepOnlyLogs(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            // A folder that still holds a log refuses to go.
            tree.sorted(Comparator.reverseOrder())
                    .filter(path -> !LOG.matcher(path.getFileName().toString()).matches())
                    .forEach(path -> path.toFile().delete());
        }
    }

    public static String name(String prefix) {
        return prefix + NAMES.incrementAndGet();
    }

    public static int port() {
        for (int tries = 0; ; tries++) {
            try (var socket = new ServerSocket(PORTS.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException busy) {
                if (tries == 100) {
                    throw new UncheckedIOException(busy);
                }
            }
        }
    }
}

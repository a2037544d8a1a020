package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds the transport that a broker's URL needs to an archive, which has only the Artemis client. */
final class TransportJars {
    private TransportJars() {}

    static Optional<String> moduleFor(String brokerUrl) {
        return switch (brokerUrl.split(":", 2)[0].toLowerCase(Locale.ROOT)) {
            case "amqp", "amqps" -> Optional.of("outbox-rabbitmq");
            case "amqp10", "amqp10s" -> Optional.of("outbox-amqp");
            case "kafka" -> Optional.of("outbox-kafka");
            case "nats", "tls" -> Optional.of("outbox-nats");
            default -> Optional.empty();
        };
    }

    /** Returns a copy in the folder, or the archive itself if it needs nothing. */
    static Path add(Path checkout, String brokerUrl, Path archive, Path folder) throws IOException {
        Optional<String> module = moduleFor(brokerUrl);
        if (module.isEmpty()) {
            return archive;
        }
        Path built = checkout.resolve("extensions").resolve(module.get()).resolve("target");
        Path copy = Files.createDirectories(folder).resolve(archive.getFileName());
        Files.copy(archive, copy, StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(copy);
                Stream<Path> libraries = Files.list(built.resolve("lib"))) {
            Path lib = zip.getPath(copy.toString().endsWith(".ear") ? "lib" : "WEB-INF/lib");
            for (Path jar : Stream.concat(Stream.of(built.resolve(module.get() + ".jar")), libraries)
                    .toList()) {
                Files.copy(jar, lib.resolve(jar.getFileName().toString()));
            }
        }
        return copy;
    }
}

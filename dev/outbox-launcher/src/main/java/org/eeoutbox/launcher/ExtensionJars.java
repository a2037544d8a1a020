package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds the extensions that the settings need to an archive, which has only the Artemis client. */
final class ExtensionJars {
    private ExtensionJars() {}

    static Optional<String> moduleFor(String brokerUrl) {
        return switch (brokerUrl.split(":", 2)[0].toLowerCase(Locale.ROOT)) {
            case "amqp", "amqps" -> Optional.of("outbox-rabbitmq");
            case "amqp10", "amqp10s" -> Optional.of("outbox-amqp");
            case "kafka" -> Optional.of("outbox-kafka");
            case "nats", "tls" -> Optional.of("outbox-nats");
            case "pubsub" -> Optional.of("outbox-pubsub");
            default -> Optional.empty();
        };
    }

    /** The names of the variables that set up a capture which tails a log. */
    static List<String> tailing(Map<String, String> variables) {
        return variables.keySet().stream()
                .filter(name -> name.matches("OUTBOX_CAPTURE_.+_FROM")
                        && variables.getOrDefault(name, "").matches("(?is)\\s*(debezium|mongodb).*"))
                .toList();
    }

    /** Returns a copy in the folder, or the archive itself if it needs nothing. */
    static Path add(Path checkout, List<String> modules, Path archive, Path folder) throws IOException {
        if (modules.isEmpty()) {
            return archive;
        }
        Path copy = Files.createDirectories(folder).resolve(archive.getFileName());
        Files.copy(archive, copy, StandardCopyOption.REPLACE_EXISTING);
        try (FileSystem zip = FileSystems.newFileSystem(copy)) {
            Path lib = zip.getPath(copy.toString().endsWith(".ear") ? "lib" : "WEB-INF/lib");
            for (String module : modules) {
                Path built = checkout.resolve("extensions").resolve(module).resolve("target");
                try (Stream<Path> libraries = Files.list(built.resolve("lib"))) {
                    for (Path jar : Stream.concat(Stream.of(built.resolve(module + ".jar")), libraries)
                            .toList()) {
                        // Two extensions may bring the same library.
                        Files.copy(jar, lib.resolve(jar.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
                    }
                }
            }
        }
        return copy;
    }
}

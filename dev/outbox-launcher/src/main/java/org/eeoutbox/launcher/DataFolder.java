package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** The folder of one running instance. */
final class DataFolder {
    private final Path path;
    private final FileChannel lock;

    DataFolder(Path path) {
        this.path = path;
        try {
            Files.createDirectories(path);
            lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw new StartFailure(
                        "another instance is using " + path + ". Set OUTBOX_DATA_DIR to another folder.");
            }
        } catch (IOException e) {
            throw new StartFailure("cannot write to " + path + " (" + e + "). Set OUTBOX_DATA_DIR to another folder.");
        }
    }

    void close() throws IOException {
        lock.close();
    }

    Path resolve(String name) {
        return path.resolve(name);
    }

    /** Returns this folder's generated password, making one the first time. */
    String adminPassword() throws IOException {
        Path file = path.resolve("admin-password");
        if (Files.notExists(file)) {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        if (Files.readString(file).isBlank()) {
            Files.writeString(file, UUID.randomUUID().toString().replace("-", "") + "\n");
        }
        return Files.readString(file).strip();
    }
}

package org.eeoutbox.internal.retention;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.eeoutbox.internal.log.CloudEventJson;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.rules.Sha256;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** Writes a month of the log to a file, and checks the file before it counts. */
final class Archive {
    private static final int PAGE_EVENTS = 1000;
    private static final int PAGE_BYTES = 1 << 20;
    private static final int BUFFER = 1 << 16;

    private final ArchiveMonths months;
    private final Memory memory;
    private final Path folder;
    private final Runnable checkpoint;

    /** The checkpoint is called between steps, and throws to stop the work. */
    Archive(ArchiveMonths months, Memory memory, Path folder, Runnable checkpoint) {
        this.memory = memory;
        this.months = months;
        this.folder = folder;
        this.checkpoint = checkpoint;
    }

    void write(ArchiveMonths.Month month) throws IOException {
        String name = "outbox-%s.%s-%s.jsonl.gz".formatted(month.name(), month.after() + 1, month.through());
        try (DirectoryStream<Path> leftOver = Files.newDirectoryStream(folder, name + ".*.part")) {
            for (Path killed : leftOver) {
                Files.deleteIfExists(killed);
            }
        }
        // A name of its own, since a node that has overslept its lease may still be writing. Only its owner can read
        // it.
        Path part = Files.createTempFile(folder, name + ".", ".part");
        try {
            byte[] digest = fill(part, month);
            sync(part, StandardOpenOption.WRITE);
            verify(part, digest, count(month));
            Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                sync(folder, StandardOpenOption.READ);
            }
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private byte[] fill(Path file, ArchiveMonths.Month month) throws IOException {
        MessageDigest digest = Sha256.create();
        try (Writer out = new BufferedWriter(new OutputStreamWriter(
                new DigestOutputStream(new GZIPOutputStream(Files.newOutputStream(file), BUFFER), digest), UTF_8))) {
            for (Long after = month.after(); after != null; after = writePage(month, after, out)) {
                checkpoint.run();
            }
        }
        return digest.digest();
    }

    /** Returns its last position, or null at the month's end. */
    private @Nullable Long writePage(ArchiveMonths.Month month, long after, Writer out) throws IOException {
        try (Memory.Share claim = memory.share()) {
            List<Logged> rows =
                    claim.read(PAGE_BYTES, bytes -> months.read(month, after, PAGE_EVENTS, bytes), Logged::sizeOf);
            for (Logged row : rows) {
                CloudEventJson.writeLine(row, out);
            }
            return rows.isEmpty() ? null : rows.get(rows.size() - 1).position();
        } catch (Refusal noMemory) {
            return after;
        }
    }

    private long count(ArchiveMonths.Month month) {
        return Step.all(after -> {
            checkpoint.run();
            return months.count(month, after, 100 * PAGE_EVENTS);
        });
    }

    /** The file must unpack to what was written, with a line for each row that the database counts. */
    void verify(Path file, byte[] written, long events) throws IOException {
        MessageDigest digest = Sha256.create();
        long lines = 0;
        try (var in = new BufferedReader(new InputStreamReader(
                new DigestInputStream(new GZIPInputStream(Files.newInputStream(file), BUFFER), digest), UTF_8))) {
            for (; in.readLine() != null; lines++) {
                checkpoint.run();
            }
        }
        if (lines != events || !MessageDigest.isEqual(written, digest.digest())) {
            throw new IOException("The file has %s of %s events, or is not as it was written".formatted(lines, events));
        }
    }

    private static void sync(Path path, OpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }
}

package org.eeoutbox.internal.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.rules.Sha256;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;

class ArchiveIT {
    @Test
    void aFileThatIsShortChangedOrCutIsRefused() throws Exception {
        Path file = Scratch.folder("archive").resolve("month");
        byte[] lines = "{}\n{}\n".getBytes(UTF_8);
        try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(lines);
        }
        byte[] digest = Sha256.create().digest(lines);
        var archive = new Archive(null, new Memory(), file.getParent(), () -> {});

        archive.verify(file, digest, 2);
        assertThatThrownBy(() -> archive.verify(file, digest, 3)).hasMessageContaining("2 of 3 events");
        assertThatThrownBy(() -> archive.verify(file, new byte[32], 2)).hasMessageContaining("not as it was written");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 4));
        assertThatThrownBy(() -> archive.verify(file, digest, 2)).isInstanceOf(IOException.class);
    }
}

package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code docs/adopting.md} says of an application's build. */
class AdoptingIT {
    private static final Path PAGE = Scratch.CHECKOUT.resolve("docs/adopting.md");

    @Test
    void itsSamplesCompileAsPrinted(@TempDir Path folder) throws IOException {
        List<String> samples = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(PAGE))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(samples).hasSizeGreaterThan(2);
        var arguments = new ArrayList<>(List.of(
                "-proc:none",
                "-d",
                folder.toString(),
                "-cp",
                String.join(
                        File.pathSeparator,
                        Stream.of(Archives.jars("outbox-(api|testkit)-|jakarta.jakartaee-api|junit-jupiter-api"))
                                .map(File::toString)
                                .toList())));
        for (String sample : samples) {
            String name = sample.replaceFirst("(?s).*?\\bclass (\\w+).*", "$1");
            arguments.add(
                    Files.writeString(folder.resolve(name + ".java"), sample).toString());
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString()).isZero();
    }

    @Test
    void theLibraryBringsOnlyTheArtemisClientAndWhatThatNeeds() {
        assertThat(Archives.library())
                .extracting(jar -> jar.getName().replaceFirst("^(netty|artemis|outbox).*|-\\d.*", "$1"))
                .containsOnly(
                        "outbox",
                        "artemis",
                        "netty",
                        "commons-beanutils",
                        "commons-collections",
                        "commons-logging",
                        "slf4j-api",
                        "pem-keystore",
                        "asn-one");
    }
}

package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's samples, links and layout. */
class ManualIT {
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(Scratch.CHECKOUT);
                Stream<Path> docs = Files.list(Scratch.CHECKOUT.resolve("docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"adopting.md", "handlers.md", "tutorial.md"})
    void aPagesSamplesCompileAsPrinted(String page, @TempDir Path folder) throws IOException {
        List<String> samples = Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Scratch.CHECKOUT.resolve("docs").resolve(page)))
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
                        Stream.of(Archives.jars("outbox-(api|core|testkit)-|jakarta.jakartaee-api|junit-jupiter-api"))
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

    @ParameterizedTest
    @MethodSource("pages")
    void itsLinksLeadSomewhere(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(prose(target).lines().filter(line -> line.startsWith("#")))
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("^#+ |[^\\w -]", "")
                                .replace(' ', '-'))
                        .contains(link.group(2));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void itsLinesAreWrappedAtOneWidth(Path page) throws IOException {
        // A table's row, an image and a long link cannot be broken.
        assertThat(prose(page).lines().filter(line -> !line.matches("[|!].*|.*\\S{60}.*")))
                .allMatch(line -> line.length() <= 100);
    }
}

package org.eeoutbox.server;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;

/** Payara Micro 7, which is Jakarta EE 11, with our WAR and an application beside it. */
class ClientOnMicro7IT extends ClientContract {

    /** Looks in SERVER_JAVA_HOME, and where Linux keeps its JDKs. */
    static Host start(Map<String, Path> archives) throws Exception {
        var homes = new ArrayList<Path>();
        Optional.ofNullable(System.getenv("SERVER_JAVA_HOME")).map(Path::of).ifPresent(homes::add);
        Stream.ofNullable(new File("/usr/lib/jvm").listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .forEach(homes::add);
        for (Path home : homes) {
            Path release = home.resolve("release");
            if (Files.exists(release)
                    && Pattern.compile("JAVA_VERSION=\"(2[1-9]|[3-9]\\d)")
                            .matcher(Files.readString(release))
                            .find()) {
                return new Host(
                        Host.newMicro("dev/outbox-tests/target/payara-micro-7.jar"),
                        Postgres.shared().newDatabase(),
                        archives,
                        Map.of("SERVER_JAVA_HOME", home.toString()));
            }
        }
        return Assumptions.abort("Payara Micro 7 needs a JDK 21 or later; name one in SERVER_JAVA_HOME");
    }

    @BeforeAll
    void deploy() throws Exception {
        host = start(Map.of(
                "outbox",
                Scratch.CHECKOUT.resolve("outbox-ear/target/outbox-micro.war"),
                "app",
                TestApp.save(Archives.withClient("jdbc/outbox"))));
    }

    @AfterAll
    void stop() throws Exception {
        if (host != null) {
            host.stop();
        }
    }
}

package org.eeoutbox.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.eeoutbox.launcher.Database;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The test makes things, and what is left of them is checked after it. */
class LeftoversIT {
    private static final Shared<Path> OF_ALL = new Shared<>(() -> Scratch.folder("all"));

    private static Path ofTheClass;
    private static Path ofTheTest;
    private static Database database;

    private final Path field = Scratch.folder("field");

    @BeforeAll
    static void makeAFolder() {
        ofTheClass = Scratch.folder("class");
    }

    @Test
    void aTestLeavesOnlyItsLogs() throws IOException, SQLException {
        ofTheTest = field;
        Files.writeString(field.resolve("server.log"), "started");
        Files.writeString(Files.createDirectory(field.resolve("data")).resolve("00001.log"), "messages");
        Files.createSymbolicLink(field.resolve("link"), OF_ALL.get());
        Files.writeString(OF_ALL.get().resolve("data"), "rows");
        database = Postgres.shared().newDatabase();
        try (Connection connection = connect()) {
            assertThat(connection.isValid(10)).isTrue();
        }
    }

    @AfterAll
    static void checkWhatIsLeft() {
        assertThat(ofTheTest.toFile().list()).containsExactly("server.log");
        assertThatThrownBy(LeftoversIT::connect).hasMessageContaining("does not exist");
        assertThat(ofTheClass).exists();
        assertThat(OF_ALL.get().resolve("data")).hasContent("rows");
    }

    private static Connection connect() throws SQLException {
        return DriverManager.getConnection(database.url(), database.user(), database.password());
    }
}

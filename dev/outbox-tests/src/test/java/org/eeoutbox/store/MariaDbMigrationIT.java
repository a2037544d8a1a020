package org.eeoutbox.store;

import java.nio.file.Files;
import java.nio.file.Path;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbMigrationIT extends MigrationContract {
    MariaDbMigrationIT() {
        super(
                "mysql",
                "349e7d1fbbbe6e7762666efa195f514bb97811f7b6efea7878bd11009d210824",
                "fab3d9ee9855c1c0528d50f2009cc7ec240c3912764a84ffa076a4a597dca0c3");
    }

    DatabaseServer server() {
        return MariaDb.shared();
    }

    @Override
    Database newDatabase() {
        return server().newDatabase();
    }

    @Override
    void run(String script) throws Exception {
        Path file = Files.writeString(Scratch.folder("script").resolve("script.sql"), script);
        Processes.run(new ProcessBuilder(
                        "mariadb",
                        "--no-defaults",
                        "--host=127.0.0.1",
                        "--port=" + server().port(),
                        "--user=root",
                        "--default-character-set=utf8mb4",
                        tables.rows("SELECT DATABASE()").get(0))
                .redirectInput(file.toFile()));
    }
}

package org.eeoutbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.schema.Migration;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new database, the schema's scripts for it, and the dumps of what earlier releases wrote. */
abstract class MigrationRig {
    static final Actor ANN = new Actor("ann", Tenants.ALL, "because");

    private final String folder;
    Database database;
    Tables tables;

    MigrationRig(String folder) {
        this.folder = folder;
    }

    abstract Database newDatabase();

    /** Runs a script as a DBA would. */
    abstract void run(String script) throws Exception;

    @BeforeEach
    void connect() {
        database = newDatabase();
        tables = new Tables(database);
    }

    @AfterEach
    void close() {
        tables.close();
    }

    void startOver() {
        close();
        connect();
    }

    String script(int version) throws IOException {
        return resource("/org/eeoutbox/schema/" + folder + "/" + Migration.SCRIPTS.get(version - 1));
    }

    String dump(int version) throws IOException {
        return resource("/version" + version + "/" + folder + ".sql");
    }

    /** Makes that version's tables, and fills them from its dump. */
    void load(int version) throws Exception {
        var all = new StringBuilder();
        for (int next = 1; next <= version; next++) {
            all.append(script(next));
        }
        run(all + dump(version));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = MigrationRig.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}

package org.eeoutbox.capture;

import java.util.Map;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CaptureKillsIT {
    @Test
    void neverLostAndInOrderFromTwoLogsAndTramsTableToKafka() throws Exception {
        try (var server = new Postgres();
                var postgres = new TableOrigin(server);
                var mariaDb = new TableOrigin(MariaDb.withBinaryLog())) {
            // The one that shares the outbox's database needs no setting but its table.
            postgres.nameOnlyTheTable();
            CaptureKills.run(
                    postgres.database,
                    postgres.tables,
                    Map.of("own", postgres, "other", mariaDb, "tram", new TramOrigin(postgres.tables, true)),
                    "relay");
        }
    }
}

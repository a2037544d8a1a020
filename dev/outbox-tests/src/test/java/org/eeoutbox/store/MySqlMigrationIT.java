package org.eeoutbox.store;

import java.util.concurrent.TimeUnit;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MySql;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

@Tag("x86")
// Under emulation the many migrations take a long time.
@Timeout(value = 1, unit = TimeUnit.HOURS)
class MySqlMigrationIT extends MariaDbMigrationIT {
    @Override
    DatabaseServer server() {
        return MySql.shared();
    }
}

package org.eeoutbox.store;

import java.util.concurrent.TimeUnit;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MySql;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

@Tag("x86")
// Under emulation filling the tables takes a long time.
@Timeout(value = 1, unit = TimeUnit.HOURS)
class MySqlPlansIT extends MariaDbPlansIT {
    @Override
    Database newDatabase() {
        return MySql.shared().newDatabase();
    }
}

package org.eeoutbox.consumers;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MySql;
import org.junit.jupiter.api.Tag;

@Tag("x86")
class ReleasesOnMySqlIT extends ReleaseContract {
    @Override
    Database newDatabase() {
        return MySql.shared().newDatabase();
    }
}

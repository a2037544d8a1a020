package org.eeoutbox.consumers;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MariaDb;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ReleasesOnMariaDbIT extends ReleaseContract {
    @Override
    Database newDatabase() {
        return MariaDb.shared().newDatabase();
    }
}

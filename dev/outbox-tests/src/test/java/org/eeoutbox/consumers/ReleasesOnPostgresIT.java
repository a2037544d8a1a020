package org.eeoutbox.consumers;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Postgres;

class ReleasesOnPostgresIT extends ReleaseContract {
    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }
}

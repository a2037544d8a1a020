package org.eeoutbox.capture;

import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;

class TramOnPostgresIT extends TramContract {
    @Override
    DatabaseServer logServer() {
        return Postgres.shared();
    }
}

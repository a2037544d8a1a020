package org.eeoutbox.capture;

import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MariaDb;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class TramOnMariaDbIT extends TramContract {
    @Override
    DatabaseServer logServer() {
        return MariaDb.shared();
    }
}

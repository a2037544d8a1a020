package org.eeoutbox.store;

import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MySql;
import org.junit.jupiter.api.Tag;

@Tag("x86")
class MySqlStoreIT extends MariaDbStoreIT {
    @Override
    DatabaseServer server() {
        return MySql.shared();
    }

    @Override
    String isolationVariable() {
        return "transaction_isolation";
    }

    // MySQL has no way to refuse a short wait.
    @Override
    String atOnce() {
        return "";
    }
}

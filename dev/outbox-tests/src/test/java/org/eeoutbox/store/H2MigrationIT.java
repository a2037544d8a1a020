package org.eeoutbox.store;

import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import org.eeoutbox.launcher.Database;
import org.h2.tools.RunScript;

class H2MigrationIT extends MigrationContract {
    H2MigrationIT() {
        super(
                "h2",
                "adb53137fd43f81735e5197d42487a2cdf4bbf5cec100f7b5a79e1d4933f9f98",
                "71b9f9cdb9748805d734a626bf7c33d8eba0ccaa2b47e7e811e257c992d79adc");
    }

    @Override
    Database newDatabase() {
        return H2StoreIT.database();
    }

    @Override
    void run(String script) throws SQLException {
        try (Connection connection = tables.pool().getConnection()) {
            RunScript.execute(connection, new StringReader(script));
        }
    }
}

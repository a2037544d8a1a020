package org.eeoutbox.internal.lane;

import java.util.UUID;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.schema.Schema;
import org.h2.jdbcx.JdbcDataSource;

/** The outbox's tables in a new H2 in memory. */
public final class TestDatabase {
    private TestDatabase() {}

    /** Its connections start within a transaction, as those of a handler do. */
    public static Database open() {
        var source = new JdbcDataSource();
        source.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;AUTOCOMMIT=OFF");
        return Schema.open(source, null, true);
    }
}

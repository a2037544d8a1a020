package org.eeoutbox.internal.debezium;

import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import java.util.Map;
import java.util.function.Consumer;

/** Gives MariaDB's connector the table's columns as they were at the offset, since the binary log does not name them. */
public final class StartingTable extends AbstractSchemaHistory {
    /** In an offset, the statements that make the table. */
    static final String STATEMENTS = "outbox_table";

    static final String SETTING = CONFIGURATION_FIELD_PREFIX_STRING + STATEMENTS;

    public StartingTable() {}

    @Override
    public void recover(Map<Map<String, ?>, Map<String, ?>> offsets, Tables tables, DdlParser parser) {
        parser.parse(config.getString(SETTING), tables);
    }

    @Override
    protected void storeRecord(HistoryRecord record) {}

    @Override
    protected void recoverRecords(Consumer<HistoryRecord> records) {}

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public boolean storageExists() {
        return true;
    }
}

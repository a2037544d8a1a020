package org.eeoutbox.internal.debezium;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.AbstractSourceInfo;
import io.debezium.connector.SourceInfoStructMaker;
import io.debezium.connector.postgresql.SourceInfo;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/**
 * Stands in for the block {@code source} of PostgreSQL's changes, which the router throws away.
 *
 * <p>Debezium would write JSON into it for each row, and wake a thread to measure the lag from its time. The fields are
 * those that the router and the engine's metrics ask for, and the metrics pass over a null.
 */
public final class BareSource implements SourceInfoStructMaker<SourceInfo> {
    private static final Schema SCHEMA = SchemaBuilder.struct()
            .field(AbstractSourceInfo.DEBEZIUM_CONNECTOR_KEY, Schema.STRING_SCHEMA)
            .field(AbstractSourceInfo.TIMESTAMP_KEY, Schema.OPTIONAL_INT64_SCHEMA)
            .field(SourceInfo.TXID_KEY, Schema.OPTIONAL_INT64_SCHEMA)
            .field(SourceInfo.LSN_KEY, Schema.OPTIONAL_INT64_SCHEMA)
            .field(SourceInfo.XMIN_KEY, Schema.OPTIONAL_INT64_SCHEMA)
            .build();

    private final Struct source = new Struct(SCHEMA);

    @Override
    public void init(String connector, String version, CommonConnectorConfig config) {
        source.put(AbstractSourceInfo.DEBEZIUM_CONNECTOR_KEY, connector);
    }

    @Override
    public Schema schema() {
        return SCHEMA;
    }

    @Override
    public Struct struct(SourceInfo change) {
        return source;
    }
}

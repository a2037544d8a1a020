package org.eeoutbox.internal.debezium;

import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** What differs between the databases. An offset is as their connector has it, and lies between two transactions unless it {@link #isExact}. */
interface DatabaseLog {
    /** The connector's settings for a run from this offset. */
    Map<String, String> connector(Map<String, Object> offset) throws Exception;

    /** Creates what is missing, and returns the first offset. The given one is where a Debezium connector stopped. */
    Map<String, Object> begin(@Nullable Map<String, Object> given) throws Exception;

    /** Throws, with the fix, if a right or a setting is missing, or if anything after the offset could be missed. */
    void check(Map<String, Object> offset) throws Exception;

    /** Runs every few seconds on the node that captures. */
    default void watch(Map<String, Object> offset) throws Exception {
        check(offset);
    }

    OptionalLong lag(Map<String, Object> offset) throws Exception;

    /** The offset from which to start again at this record, which is the last one if the record has no later. */
    Map<String, Object> restartPoint(SourceRecord record, Map<String, Object> last);

    /** Whether that lies just after the record, so that no rows need counting. */
    default boolean isExact() {
        return false;
    }

    /** Whether the database is to be told that this record is in the log. */
    default boolean needsAcknowledging(Map<String, ?> record) {
        return false;
    }

    /** The text columns of an inserted row, by name. */
    default Function<String, @Nullable String> columns(Object inserted) {
        var row = (Struct) inserted;
        return name -> row.schema().field(name) != null && row.get(name) instanceof String text ? text : null;
    }

    static OutboxException lostPlace(String why) {
        return new OutboxException("The capture has lost its place: " + why
                + ". Events may be missing. To go on from now, without them, give the capture another name");
    }
}

package org.eeoutbox.capture;

import java.util.Map;

/** An outbox in the shape that Debezium's router reads. */
interface TailedOrigin extends Origin {
    /** That of the rows that {@link #write(int, int)} writes. */
    String aggregateType();

    @Override
    default String topic() {
        return "outbox.event." + aggregateType();
    }

    /** Writes a row in a transaction that the caller ends. */
    Open begin(String id, String aggregateType, String key, String payload) throws Exception;

    default void write(String id, String aggregateType, String key, String payload) throws Exception {
        begin(id, aggregateType, key, payload).end(true);
    }

    /** Takes from the database what a capture that has stopped would need. */
    void dropHistory() throws Exception;

    /** The settings with which a Debezium connector reads it, up to the router's type. */
    Map<String, String> connector();

    interface Open {
        void end(boolean commit) throws Exception;
    }
}

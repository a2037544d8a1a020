package org.eeoutbox.capture;

import java.util.Map;

/** Another application's outbox, with that application's part. */
interface Origin extends AutoCloseable {
    /** The capture's, after {@code outbox.capture.<name>.}. */
    Map<String, String> settings();

    String topic();

    /** Commits the payloads {@code from} to {@code to} in one transaction, with the key {@code payload % 100}. */
    void write(int from, int to) throws Exception;

    @Override
    void close() throws Exception;
}

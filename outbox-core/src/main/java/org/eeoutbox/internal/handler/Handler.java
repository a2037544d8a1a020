package org.eeoutbox.internal.handler;

import org.eeoutbox.Envelope;
import org.jspecify.annotations.Nullable;

/** One of the application's {@code @OnEvent} methods. Its {@code toString} names it. */
public interface Handler {
    String consumer();

    String topic();

    /** Null if it takes every type. */
    @Nullable
    String type();

    /** Runs the work in a new transaction on the outbox's data source, and commits unless that throws. */
    void inTransaction(Work work) throws Throwable;

    /** Is called within that transaction. */
    void apply(Envelope event) throws Throwable;

    interface Work {
        void run() throws Throwable;
    }
}

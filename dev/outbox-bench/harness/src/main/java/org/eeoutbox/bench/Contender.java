package org.eeoutbox.bench;

import java.util.List;

/** One way of getting events from a business transaction to the queue. It starts with its relay stopped. */
public interface Contender {
    /** Commits one transaction with an order and its event. Called from several threads. */
    void publish(Event event) throws Exception;

    /** Commits part of a backlog, which is not timed. */
    default void publishAll(List<Event> events) throws Exception {
        for (Event event : events) {
            publish(event);
        }
    }

    /** Takes the settings that suit a workload best. */
    default void tuneFor(String workload) throws Exception {}

    /**
     * Until {@link #startRelay}, has the relay do what it can while the broker is away. For a library that leaves unsent events in its table, that is
     * nothing.
     */
    default void withoutBroker() throws Exception {}

    /** Returns once it has done that. */
    default void awaitRest() throws Exception {}

    /** Starts delivering what is committed, and whatever follows. */
    void startRelay() throws Exception;

    /** Stops delivering, so that later events pile up. It is called only when all have arrived. */
    void stopRelay() throws Exception;
}

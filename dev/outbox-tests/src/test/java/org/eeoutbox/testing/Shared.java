package org.eeoutbox.testing;

import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowingConsumer;

/** A server for all the tests of one JVM. It starts when the first asks for it, and stops after the last. */
public final class Shared<T> {
    private final Callable<T> start;
    private final ThrowingConsumer<T> stop;
    private T server;

    public Shared(Callable<T> start, ThrowingConsumer<T> stop) {
        this.start = start;
        this.stop = stop;
    }

    /** For a server that sees to its own end. */
    public Shared(Callable<T> start) {
        this(start, server -> {});
    }

    public synchronized T get() {
        if (server == null) {
            try {
                server = Leftovers.ofAllTests(() -> {
                    T started = start.call();
                    Leftovers.later(() -> stop.accept(started));
                    return started;
                });
            } catch (Exception e) {
                throw new IllegalStateException("A server did not start; see docs/testing.md", e);
            }
        }
        return server;
    }
}

package org.eeoutbox.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** What has happened in one run, and its first failed check. The relay catches errors, so they are also kept here. */
final class Journal {
    private final List<String> lines = new ArrayList<>();
    private final LongSupplier millis;
    private AssertionError failure;

    Journal(LongSupplier millis) {
        this.millis = millis;
    }

    void add(String line) {
        if (failure == null) {
            lines.add(millis.getAsLong() + " " + line);
        }
    }

    List<String> lines() {
        return lines;
    }

    /** Returns the first failure, for those callers that throw it. */
    AssertionError fail(Throwable error) {
        if (failure == null) {
            failure = error instanceof AssertionError failed ? failed : new AssertionError(error);
        }
        return failure;
    }

    /** Runs the simulation's own code where the relay has called it. */
    void watch(Runnable code) {
        try {
            code.run();
        } catch (AssertionError | RuntimeException e) {
            throw fail(e);
        }
    }

    void throwIfFailed() {
        if (failure != null) {
            throw failure;
        }
    }
}

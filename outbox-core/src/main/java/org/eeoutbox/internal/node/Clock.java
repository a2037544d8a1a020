package org.eeoutbox.internal.node;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** This node's sense of elapsed time. Its time of day is never used: leases and due times are on the database's clock. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public void sleep(Duration time) {
            LockSupport.parkNanos(time.toNanos());
        }
    };

    long nanos();

    void sleep(Duration time);

    default boolean hasPassed(Duration time, long sinceNanos) {
        return nanos() - sinceNanos >= time.toNanos();
    }
}

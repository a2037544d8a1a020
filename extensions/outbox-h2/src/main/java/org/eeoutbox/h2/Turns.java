package org.eeoutbox.h2;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.h2.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The one lock that all writes take. */
final class Turns {
    private static final ReentrantLock LOCK = new ReentrantLock(true);
    private static final long LONGEST_PAUSE_MILLIS = 20;

    private final Duration lockTimeout;
    private final RollbackMark mark;

    interface Call {
        @Nullable
        Object run() throws SQLException;
    }

    Turns(Duration lockTimeout, RollbackMark mark) {
        this.mark = mark;
        this.lockTimeout = lockTimeout;
    }

    @Nullable
    Object write(Call call) throws SQLException {
        return patiently(() -> {
            LOCK.lock();
            try {
                return call.run();
            } finally {
                LOCK.unlock();
            }
        });
    }

    /** Runs beside the writes. H2 shows a commit before it has saved it, so this returns only once that is done. */
    @Nullable
    Object read(Call call) throws SQLException {
        Object result = patiently(call);
        return write(() -> result);
    }

    /** Waits for a row's lock out here, since its holder needs a turn to commit. */
    private @Nullable Object patiently(Call call) throws SQLException {
        long start = System.nanoTime();
        for (long pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            try {
                return unmarked(call);
            } catch (SQLException e) {
                if (e.getErrorCode() != ErrorCode.LOCK_TIMEOUT_1 || System.nanoTime() - start > lockTimeout.toNanos()) {
                    throw e;
                }
                try {
                    Thread.sleep(pause);
                } catch (InterruptedException interrupted) {
                    Thread.currentThread().interrupt();
                    throw e;
                }
            }
        }
    }

    private @Nullable Object unmarked(Call call) throws SQLException {
        try {
            return call.run();
        } finally {
            mark.remove();
        }
    }
}

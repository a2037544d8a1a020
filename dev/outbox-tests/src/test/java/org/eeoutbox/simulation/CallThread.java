package org.eeoutbox.simulation;

import java.util.concurrent.Semaphore;

/** A thread that runs only while the one that resumed it waits, so that a seed still decides the order of everything. */
final class CallThread {
    private final Semaphore own = new Semaphore(0);
    private final Semaphore callers = new Semaphore(0);

    /** It begins when it is first resumed. */
    CallThread(Runnable task, Journal journal) {
        var thread = new Thread(() -> {
            own.acquireUninterruptibly();
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                journal.fail(e);
            } finally {
                callers.release();
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns when the task has ended or suspended itself. */
    void resume() {
        own.release();
        callers.acquireUninterruptibly();
    }

    /** Is called by the task. */
    void suspend() {
        callers.release();
        own.acquireUninterruptibly();
    }
}

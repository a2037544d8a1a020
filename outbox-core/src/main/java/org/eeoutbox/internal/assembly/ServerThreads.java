package org.eeoutbox.internal.assembly;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/**
 * Makes the outbox's threads with the server's factory, and replaces those that end before their task begins.
 *
 * <p>A managed thread first sets up its context. On GlassFish that fails while the server records an application, and the
 * thread ends without a word to its pool. Work that waits for the lost task would wait for ever.
 */
final class ServerThreads implements ThreadFactory {
    private final ThreadFactory server;
    private final Map<Thread, Runnable> starting = new ConcurrentHashMap<>();

    ServerThreads(ThreadFactory server) {
        this.server = server;
    }

    @Override
    public Thread newThread(Runnable task) {
        Thread thread = server.newThread(() -> {
            starting.remove(Thread.currentThread());
            task.run();
        });
        thread.setName("outbox-relay-" + thread.getId());
        starting.put(thread, task);
        return thread;
    }

    /** If this throws, the next call tries again. */
    synchronized void replaceFailed() {
        for (Thread thread : starting.keySet().toArray(Thread[]::new)) {
            // The state is read first, since a thread that has begun its task has left the map before it ends.
            Runnable task = thread.getState() == Thread.State.TERMINATED ? starting.get(thread) : null;
            if (task != null) {
                newThread(task).start();
                starting.remove(thread);
            }
        }
    }
}

package org.eeoutbox.app;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a test order the steps of concurrent transactions. */
public final class Signals {
    private static final Map<String, CountDownLatch> LATCHES = new ConcurrentHashMap<>();

    private Signals() {}

    static void raise(String name) {
        latch(name).countDown();
    }

    static void await(String name) throws InterruptedException {
        if (!latch(name).await(30, TimeUnit.SECONDS)) {
            throw new IllegalStateException("No signal " + name);
        }
    }

    private static CountDownLatch latch(String name) {
        return LATCHES.computeIfAbsent(name, unknown -> new CountDownLatch(1));
    }
}

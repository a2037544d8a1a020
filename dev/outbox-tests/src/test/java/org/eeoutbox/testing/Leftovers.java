package org.eeoutbox.testing;

import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.StoreScope;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;

/**
 * Removes a folder or a database when the test or the class that made it has ended. Kept to the end, those of one run would fill
 * 20 GB. JUnit finds this extension by itself, and tests in one JVM run one after another.
 */
public final class Leftovers implements BeforeAllCallback, TestInstancePreConstructCallback, BeforeEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(Leftovers.class);
    private static final ThreadLocal<Boolean> SHARING = ThreadLocal.withInitial(() -> false);

    private static volatile ExtensionContext running;

    /** Runs after the {@code @AfterEach} or {@code @AfterAll} methods, and before the removal of anything older. */
    static void later(AutoCloseable removal) {
        // Not the root context, of which Failsafe gives each class a new one.
        StoreScope scope = SHARING.get() ? StoreScope.LAUNCHER_SESSION : StoreScope.EXTENSION_CONTEXT;
        running.getStore(scope, NAMESPACE).put(new Object(), (AutoCloseable) () -> {
            try {
                removal.close();
            } catch (Exception e) {
                // It says nothing of the product. CI checks how much is left.
                Logger.getLogger(Leftovers.class.getName()).log(Level.WARNING, "A leftover was not removed", e);
            }
        });
    }

    /** Keeps what {@code start} makes until the last test of this JVM has ended. */
    static <T> T ofAllTests(Callable<T> start) throws Exception {
        boolean before = SHARING.get();
        SHARING.set(true);
        try {
            return start.call();
        } finally {
            SHARING.set(before);
        }
    }

    /** So what a test's fields hold goes with that test, unless its class has one instance for all. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public void preConstructTestInstance(TestInstanceFactoryContext factory, ExtensionContext context) {
        enter(context);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        enter(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        enter(context);
    }

    private static void enter(ExtensionContext context) {
        ExtensionContext outer = running;
        running = context;
        context.getStore(NAMESPACE).put(new Object(), (AutoCloseable) () -> running = outer);
    }
}

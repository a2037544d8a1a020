package org.eeoutbox.internal.ejb;

import java.lang.System.Logger.Level;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the server has finished deploying the application. Servers start timers before that, and no API announces
 * the end.
 *
 * <p>Payara closes the application's jars as its last step. A class that is being loaded just then fails, and stays failed.
 * So this watches the thread that is deploying.
 *
 * <p>WildFly holds each call to an EJB until all startup beans have started. If one fails, a handler's call never returns,
 * and the server can neither end the deployment nor stop. So this listens to the server's own count of those beans.
 */
final class Deployment {
    private static final String STARTS_MODULES = "org.glassfish.internal.data.ApplicationInfo";
    private static final String COUNTS_BEANS = "org.jboss.as.ejb3.component.singleton.StartupCountDownInterceptor";

    /** The thread may have gone on to another application, and be stuck in that. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final long start = System.nanoTime();
    private volatile @Nullable Thread deployer = Thread.currentThread();
    private final CompletableFuture<Boolean> beansStarted = new CompletableFuture<>();

    /** Make it as a startup bean starts. */
    Deployment() {
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getClassName().equals(COUNTS_BEANS))
                        .findFirst())
                .ifPresentOrElse(
                        frame -> listenTo(frame.getDeclaringClass().getClassLoader()),
                        () -> beansStarted.complete(true));
    }

    private void listenTo(ClassLoader wildFly) {
        try {
            Class<?> countdown = wildFly.loadClass("org.jboss.as.ee.component.deployers.StartupCountdown");
            Object frame = countdown.getMethod("current").invoke(null);
            Field own = frame.getClass().getDeclaredField("countdown");
            own.setAccessible(true);
            Runnable callback = () -> beansStarted.complete(true);
            countdown.getMethod("addCallback", Runnable.class).invoke(own.get(frame), callback);
        } catch (ReflectiveOperationException e) {
            System.getLogger(Deployment.class.getName())
                    .log(Level.WARNING, "The relay cannot wait for this server's startup beans: " + e);
            beansStarted.complete(true);
        }
    }

    boolean hasEnded() {
        Thread thread = deployer;
        if (thread != null
                && System.nanoTime() - start < LONGEST_WAIT.toNanos()
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(STARTS_MODULES))) {
            return false;
        }
        deployer = null;
        return beansStarted.isDone();
    }
}

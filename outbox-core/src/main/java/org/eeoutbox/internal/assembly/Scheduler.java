package org.eeoutbox.internal.assembly;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.eeoutbox.internal.relay.Relay;

/** Sets the outbox's work going. None of its methods blocks or throws. */
public final class Scheduler {
    private static final Logger LOG = System.getLogger(Scheduler.class.getName());
    private static final Duration DEAD_AFTER = Duration.ofSeconds(30);

    private final List<Runnable> chores;
    private final Relay relay;
    private volatile long lastTick = System.nanoTime();
    private volatile boolean ticking;

    Scheduler(List<Runnable> chores, Relay relay) {
        this.chores = chores;
        this.relay = relay;
    }

    /** A tick that starts nothing, for an application that is slow to start. */
    public void stayAlive() {
        lastTick = System.nanoTime();
    }

    public void tick() {
        stayAlive();
        ticking = true;
        chores.forEach(Scheduler::prompt);
        promptRelay(Relay::tick);
    }

    /** Has events that were just committed sent now. */
    public void wake() {
        promptRelay(Relay::wake);
    }

    /** Has a resend that was just started begin now. */
    public void wakeResends() {
        promptRelay(Relay::wakeLanes);
    }

    // Before the first tick the deployment may be unfinished, and the server may refuse to run managed threads.
    private void promptRelay(Consumer<Relay> call) {
        if (ticking) {
            prompt(() -> call.accept(relay));
        }
    }

    private static void prompt(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error e) {
            LOG.log(Level.WARNING, "The relay could not start a thread, and will try again: " + e);
        }
    }

    public Duration sinceLastTick() {
        return Duration.ofNanos(System.nanoTime() - lastTick);
    }

    public boolean isLive() {
        return sinceLastTick().compareTo(DEAD_AFTER) < 0;
    }
}

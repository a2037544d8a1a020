package org.eeoutbox.internal.receive;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.rules.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Takes one source's messages into the log, a batch at each step, and acknowledges each batch once it is there.
 *
 * <p>It keeps its subscription while the log refuses a batch or a message is too large. A broker counts each time that a
 * message is handed back, and in the end takes it off the queue.
 */
public final class Receiver {
    private static final Logger LOG = System.getLogger(Receiver.class.getName());
    private static final Duration GATHERING = Duration.ofMillis(50);
    private static final Duration WHILE_WAITING = Duration.ofMillis(50);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private final ReceiverLane lane;
    private final Inlet.Opener sources;
    private final RelaySettings settings;
    private final Executor threads;
    private final Clock clock;
    private final RandomGenerator random;

    /** A small part of the lease. */
    private final Duration beat;

    private volatile @Nullable Tenure tenure;

    /** What this node has while the lane is its own. */
    private static final class Tenure {
        private final ReceiverLane.Claim claim;
        private final AtomicReference<@Nullable Inlet> subscription = new AtomicReference<>();
        private final List<Received> unsaved = new ArrayList<>();
        private @Nullable String saved;
        private @Nullable String position;
        private volatile long renewedAt;
        private volatile boolean lapsed;
        private int untilNextLook;
        private boolean answered;
        private boolean tooLarge;

        Tenure(ReceiverLane.Claim claim, long now) {
            this.claim = claim;
            saved = claim.position();
            position = saved;
            renewedAt = now;
        }

        void close() {
            Optional.ofNullable(subscription.getAndSet(null)).ifPresent(Inlet::close);
        }
    }

    public Receiver(
            ReceiverLane lane,
            Inlet.Opener sources,
            RelaySettings settings,
            Executor threads,
            Clock clock,
            RandomGenerator random) {
        this.lane = lane;
        this.sources = sources;
        this.settings = settings;
        this.threads = threads;
        this.clock = clock;
        this.random = random;
        beat = Collections.min(List.of(settings.lease().dividedBy(5), LONGEST_WAIT));
    }

    /** Returns whether to go on at once. It throws if the database fails, and then goes on where it was. */
    public boolean step() {
        Tenure own = tenure;
        if (own == null) {
            own = sources.isUsable()
                    ? lane.claim()
                            .map(claim -> new Tenure(claim, clock.nanos()))
                            .orElse(null)
                    : null;
            tenure = own;
        }
        if (own == null) {
            return false;
        }

        try {
            if (step(own)) {
                return true;
            }
        } catch (DatabaseException e) {
            throw e;
        } catch (Exception | Error e) {
            own.close();
            tenure = null;
            stall(own, Failure.of(e).summary());
        }
        end(own);
        return false;
    }

    /** Returns false if the lane is no longer this node's. */
    private boolean step(Tenure own) throws Exception {
        if (own.lapsed || !renew(own) || !save(own)) {
            return false;
        }
        if (own.tooLarge || !hasRoom(own)) {
            clock.sleep(WHILE_WAITING);
            return true;
        }
        Inlet source = own.subscription.get();
        if (source == null) {
            if (!own.lapsed) {
                own.subscription.set(sources.open(own.saved));
            }
            return true;
        }
        gather(own, source);
        own.answered = source.hasAnswered();
        if (!save(own)) {
            return false;
        }
        if (own.tooLarge) {
            stall(
                    own,
                    "The next message is over 16 MiB, which the log cannot hold. Pause this receiver, take the message off its source, and resume");
        }
        return true;
    }

    private boolean renew(Tenure own) throws Exception {
        if (!clock.hasPassed(beat.dividedBy(2), own.renewedAt)) {
            return true;
        }
        Inlet source = own.subscription.get();
        if (source != null) {
            source.inspect();
        }
        long now = clock.nanos();
        boolean owner = lane.renew(own.claim, own.answered && !own.tooLarge);
        own.renewedAt = now;
        return owner;
    }

    /** It looks again after a tenth of the limit, which keeps both the cost and the overshoot small. */
    private boolean hasRoom(Tenure own) {
        if (own.untilNextLook <= 0) {
            ReceiverLane.Room room = lane.room();
            if (room == ReceiverLane.Room.NO_CONSUMER) {
                // A consumer that comes later would start after these messages.
                throw new OutboxException("No handler takes the topic "
                        + lane.settings().topic() + ", so the messages are left where they are");
            }
            own.untilNextLook =
                    room == ReceiverLane.Room.ENOUGH ? 1 + lane.settings().maxAhead() / 10 : 0;
        }
        return own.untilNextLook > 0;
    }

    private void gather(Tenure own, Inlet source) throws Exception {
        int most = Math.min(settings.batchEvents(), own.untilNextLook);
        long bytes = 0;
        try {
            Received message = source.next(beat);
            long start = clock.nanos();
            while (message != null) {
                own.unsaved.add(message);
                bytes += message.size();
                boolean full = own.unsaved.size() >= most
                        || bytes >= settings.batchBytes()
                        || clock.hasPassed(GATHERING, start);
                message = full ? null : source.next(Duration.ZERO);
            }
        } catch (Inlet.Oversized e) {
            own.tooLarge = true;
        }
        own.position = source.position();
    }

    private boolean save(Tenure own) throws Exception {
        if (own.unsaved.isEmpty() && Objects.equals(own.position, own.saved)) {
            return true;
        }
        Inlet source = own.subscription.get();
        if (!append(own, source)) {
            return false;
        }
        own.untilNextLook -= own.unsaved.size();
        own.unsaved.clear();
        own.saved = own.position;
        // That would cover the large one too. Those before it come again, and the inbox skips them.
        if (source != null && !own.tooLarge) {
            source.acknowledge();
        }
        return true;
    }

    /** An append that failed may have been committed. No inbox skips a capture's repeat, so that starts from what is stored. */
    private boolean append(Tenure own, @Nullable Inlet source) {
        try {
            return source != null && lane.append(own.claim, own.unsaved, own.position, source);
        } catch (DatabaseException e) {
            if (lane.settings().isCapture()) {
                own.lapsed = true;
            }
            throw e;
        }
    }

    private void stall(Tenure own, String reason) {
        int stalls = (own.answered ? 0 : own.claim.stalls()) + 1;
        lane.stall(own.claim, reason, settings.stall().after(stalls, random));
        if (Integer.bitCount(stalls) == 1) {
            LOG.log(
                    Level.WARNING,
                    "Topic " + lane.settings().lane() + " is stalled (attempt " + stalls + "): " + reason);
        }
    }

    /** The subscription goes first, so that its messages are back in their places before another node takes over. */
    private void end(Tenure own) {
        tenure = null;
        own.close();
        lane.release(own.claim);
    }

    /** Lets go of the source just before the lease runs out, be it the database or the broker that does not answer. */
    public void watch() {
        Tenure own = tenure;
        if (own != null
                && !own.lapsed
                && own.subscription.get() != null
                && clock.hasPassed(settings.lease().minus(beat), own.renewedAt)) {
            own.lapsed = true;
            threads.execute(own::close);
        }
    }

    public void stop() {
        try {
            Optional.ofNullable(tenure).ifPresent(this::end);
        } catch (DatabaseException e) {
            LOG.log(Level.DEBUG, "A receiver's lease is left to run out", e);
        }
    }
}

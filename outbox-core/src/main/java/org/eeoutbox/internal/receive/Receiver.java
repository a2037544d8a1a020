package org.eeoutbox.internal.receive;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.lane.Pacing;
import org.eeoutbox.internal.lane.Stall;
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

    private final ReceiverRow row;
    private final SourceReader.Opener sources;
    private final RelaySettings settings;
    private final Executor threads;
    private final Clock clock;
    private final Pacing pacing;
    private final Listener listener;

    /** A small part of the lease. */
    private final Duration beat;

    private volatile @Nullable Session session;

    /** What the rest of the relay does around an append. */
    public record Listener(Runnable beforeAppend, Consumer<Set<String>> afterAppend) {}

    /** What this node has while the receiver is its own. */
    private static final class Session {
        private final ReceiverRow.Taken lease;
        private final AtomicReference<@Nullable SourceReader> subscription = new AtomicReference<>();
        private final List<Received> unsaved = new ArrayList<>();
        private @Nullable String saved;
        private @Nullable String position;
        private volatile long renewedAt;
        private volatile boolean lapsed;
        private int untilNextLook;
        private boolean answered;
        private boolean tooLarge;

        Session(ReceiverRow.Taken lease, long now) {
            this.lease = lease;
            saved = lease.position();
            position = saved;
            renewedAt = now;
        }

        void close() {
            Optional.ofNullable(subscription.getAndSet(null)).ifPresent(SourceReader::close);
        }
    }

    public Receiver(
            ReceiverRow row,
            SourceReader.Opener sources,
            RelaySettings settings,
            Executor threads,
            Clock clock,
            Pacing pacing,
            Listener listener) {
        this.row = row;
        this.sources = sources;
        this.settings = settings;
        this.threads = threads;
        this.clock = clock;
        this.pacing = pacing;
        this.listener = listener;
        beat = Collections.min(List.of(settings.lease().dividedBy(5), LONGEST_WAIT));
    }

    /** Returns whether to go on at once. It throws if the database fails, and then goes on where it was. */
    public boolean step() {
        Session own = session;
        if (own == null) {
            own = sources.isUsable()
                    ? row.claim()
                            .map(lease -> new Session(lease, clock.nanos()))
                            .orElse(null)
                    : null;
            session = own;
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
            session = null;
            stall(own, Failure.of(e).summary());
        }
        end(own);
        return false;
    }

    /** Returns false if the receiver is no longer this node's. */
    private boolean step(Session own) throws Exception {
        if (own.lapsed || !renew(own) || !save(own)) {
            return false;
        }
        if (own.tooLarge || !hasRoom(own)) {
            clock.sleep(WHILE_WAITING);
            return true;
        }
        SourceReader source = own.subscription.get();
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

    private boolean renew(Session own) throws Exception {
        if (!clock.hasPassed(beat.dividedBy(2), own.renewedAt)) {
            return true;
        }
        SourceReader source = own.subscription.get();
        if (source != null) {
            source.inspect();
        }
        long now = clock.nanos();
        boolean owner = row.renew(own.lease, own.answered && !own.tooLarge);
        own.renewedAt = now;
        return owner;
    }

    /** It looks again after a tenth of the limit, which keeps both the cost and the overshoot small. */
    private boolean hasRoom(Session own) {
        if (own.untilNextLook <= 0) {
            ReceiverRow.Room room = row.room();
            if (room == ReceiverRow.Room.NO_CONSUMER) {
                // A consumer that comes later would start after these messages.
                throw new OutboxException("No handler takes the topic "
                        + row.receiver().topic() + ", so the messages are left where they are");
            }
            own.untilNextLook =
                    room == ReceiverRow.Room.ENOUGH ? 1 + row.receiver().maxAhead() / 10 : 0;
        }
        return own.untilNextLook > 0;
    }

    private void gather(Session own, SourceReader source) throws Exception {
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
        } catch (SourceReader.Oversized e) {
            own.tooLarge = true;
        }
        own.position = source.position();
    }

    private boolean save(Session own) throws Exception {
        if (own.unsaved.isEmpty() && Objects.equals(own.position, own.saved)) {
            return true;
        }
        SourceReader source = own.subscription.get();
        var batch = new Append(List.copyOf(own.unsaved));
        if (source == null || !append(own, batch, source)) {
            return false;
        }
        own.untilNextLook -= own.unsaved.size();
        own.unsaved.clear();
        own.saved = own.position;
        // That would cover the large one too. Those before it come again, and the inbox skips them.
        if (!own.tooLarge) {
            source.acknowledge();
        }
        if (batch.size() > 0) {
            listener.afterAppend().accept(batch.topics());
        }
        return true;
    }

    /** An append that failed may have been committed. No inbox skips a capture's repeat, so that starts from what is stored. */
    private boolean append(Session own, Append batch, SourceReader source) {
        try {
            listener.beforeAppend().run();
            return row.append(own.lease, batch, own.position, source);
        } catch (DatabaseException e) {
            if (row.receiver().isCapture()) {
                own.lapsed = true;
            }
            throw e;
        }
    }

    private void stall(Session own, String reason) {
        int stalls = (own.answered ? 0 : own.lease.stalls()) + 1;
        Stall stall = pacing.stall(reason, stalls);
        row.stall(own.lease, stall);
        stall.log(LOG, row, stalls);
    }

    /** The subscription goes first, so that its messages are back in their places before another node takes over. */
    private void end(Session own) {
        session = null;
        own.close();
        row.release(own.lease);
    }

    /** Lets go of the source just before the lease runs out, be it the database or the broker that does not answer. */
    public void watch() {
        Session own = session;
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
            Optional.ofNullable(session).ifPresent(this::end);
        } catch (DatabaseException e) {
            LOG.log(Level.DEBUG, "A receiver's lease is left to run out", e);
        }
    }
}

package org.eeoutbox.internal.node;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes of payloads and request bodies that are in the host's heap at once.
 *
 * <p>Beside what fits, one share at a time may be of any size, so that no event is too large to get its turn.
 */
public final class Memory {
    /** A byte is copied about eight times between the driver and the wire, so this is an eighth of the heap. */
    private static final int ONE_PART_IN = 64;
    /** Always given, so that large events never hold up small ones. The number of threads bounds the sum. */
    private static final long SMALL = 16 << 10;

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final long capacity = Runtime.getRuntime().maxMemory() / ONE_PART_IN;
    private long used;
    private @Nullable Share overdrawn;

    /** The most that is given without waiting. */
    public long capacity() {
        return capacity;
    }

    public Share share() {
        return new Share();
    }

    /** One job's share, which is empty at first. */
    public final class Share implements AutoCloseable {
        private long held;

        private Share() {}

        /** Runs a read that loads up to as many bytes as it is given, which are fewer than wanted if memory is short. */
        public <T> T read(long wanted, LongFunction<T> reader, ToLongFunction<T> size) {
            T result;
            try {
                result = reader.apply(upTo(wanted));
                upTo(size.applyAsLong(result));
            } catch (TooLarge first) {
                close();
                require(first.size());
                result = read(first, reader);
            }
            return result;
        }

        // A correction can have made the event larger meanwhile.
        private <T> T read(TooLarge first, LongFunction<T> reader) {
            try {
                return reader.apply(first.size());
            } catch (TooLarge larger) {
                require(larger.size());
                return read(larger, reader);
            }
        }

        /** Makes the share this large, or as large as is free, and returns it. */
        public long upTo(long wanted) {
            synchronized (Memory.this) {
                hold(Math.min(wanted, Math.max(SMALL, capacity - used + held)));
                return held;
            }
        }

        /** Makes the share at least this large. Throws a {@link Refusal} if that takes too long. */
        public void require(long bytes) {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            synchronized (Memory.this) {
                while (bytes > Math.max(held, SMALL) && !equals(overdrawn)) {
                    if (used - held + bytes <= capacity) {
                        hold(bytes);
                    } else if (overdrawn == null) {
                        hold(0);
                        overdrawn = this;
                    } else {
                        await(deadline);
                    }
                }
            }
        }

        private void hold(long bytes) {
            used += bytes - held;
            held = bytes;
            Memory.this.notifyAll();
        }

        @Override
        public void close() {
            synchronized (Memory.this) {
                if (equals(overdrawn)) {
                    overdrawn = null;
                }
                hold(0);
            }
        }
    }

    private void await(long deadline) {
        long left = deadline - System.nanoTime();
        try {
            if (left > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new Refusal(Refusal.Kind.BUSY, "This node has as many large payloads in memory as it allows; try again");
    }
}

package org.eeoutbox.internal.config;

import java.time.Duration;

/**
 * How this node relays.
 *
 * @param enabled false on a publish-only node
 * @param senders how many topics are sent at once, not counting sends that hang
 * @param attempts how often a rejected event is tried before it is parked
 * @param retry the delays between those attempts
 * @param stall the delays while a broker, a destination or the database is unavailable
 */
public record RelaySettings(
        boolean enabled,
        int senders,
        int batchEvents,
        int batchBytes,
        Duration lease,
        Duration sendTimeout,
        int attempts,
        Backoff retry,
        Backoff stall) {

    /** What a lease must leave after a send's deadline: a tick to notice the deadline, and time to record the result. */
    public static final Duration LEASE_MARGIN = Duration.ofSeconds(2);

    static RelaySettings read(SettingsReader in) {
        var settings = new RelaySettings(
                in.get("relay.enabled", "true", Values::flag),
                in.get("relay.senders", "4", Values.number(1, 16)),
                in.get("relay.batch-events", "2000", Values.number(1, 10_000)),
                in.get("relay.batch-size", "1 MiB", Values.size("1 KiB", "64 MiB")),
                in.get("relay.lease", "10s", Values.duration("3s", "1h")),
                in.get("relay.send-timeout", "5s", Values.duration("1s", "30m")),
                in.get("retry.attempts", "10", Values.number(1, 10_000)),
                new Backoff(
                        in.get("retry.first-delay", "1s", Values.duration("1ms", "7d")),
                        in.get("retry.max-delay", "5m", Values.duration("1ms", "7d"))),
                new Backoff(Duration.ofSeconds(1), in.get("stall.max-delay", "10s", Values.duration("1s", "1h"))));
        if (settings.lease.compareTo(settings.sendTimeout.plus(LEASE_MARGIN)) < 0) {
            in.refuse("outbox.relay.lease must be at least 2s longer than outbox.relay.send-timeout;"
                    + " raise the first or lower the second");
        }
        if (settings.retry.cap().compareTo(settings.retry.first()) < 0) {
            in.refuse("outbox.retry.max-delay must not be shorter than outbox.retry.first-delay");
        }
        return settings;
    }
}

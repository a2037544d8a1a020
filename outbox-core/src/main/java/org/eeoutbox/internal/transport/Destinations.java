package org.eeoutbox.internal.transport;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eeoutbox.internal.config.Prefix;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Target;
import org.eeoutbox.status.Duty;

/** What one broker has told of the destinations that this node sends to. */
public final class Destinations {
    private static final Duration MAX_INTERVAL = Duration.ofSeconds(10);
    /** A report that the rounds have not got to for this long is renewed before the next send. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(5);
    /** Looks in a row at which a queue with consumers has not got shorter, before that shows. */
    private static final int LOOKS_TO_SHOW = 6;

    private final Selectors selectors;
    private final Queues queues;
    private final String transport;
    private final Prefix prefix;
    private final Duration interval;
    private final Troubles troubles;
    private final Map<Target, Known> known = new ConcurrentHashMap<>();

    private record Known(Target withSelectors, long lookedAt, long usedAt, long messages, int looksWithoutDraining) {}

    public Destinations(
            Selectors selectors,
            Queues queues,
            String transport,
            Prefix prefix,
            RelaySettings settings,
            Troubles troubles) {
        this.prefix = prefix;
        this.selectors = selectors;
        this.queues = queues;
        this.transport = transport;
        this.troubles = troubles;
        interval = Collections.min(List.of(MAX_INTERVAL, settings.stall().cap()));
    }

    Prefix prefix() {
        return prefix;
    }

    Duration interval() {
        return interval;
    }

    /** Returns the target to send to, and asks the broker only if it has no recent word. */
    Target trust(Target target, BrokerConnection connection) throws Exception {
        long now = System.nanoTime();
        Known found = known.computeIfPresent(
                target,
                (key, it) ->
                        new Known(it.withSelectors(), it.lookedAt(), now, it.messages(), it.looksWithoutDraining()));
        return found != null && now - found.lookedAt() < TRUSTED_FOR.toNanos()
                ? found.withSelectors()
                : look(target, connection);
    }

    /** Those that have gone longest without a look. One that is idle and empty is dropped. */
    List<Target> due(int most) {
        long now = System.nanoTime();
        known.forEach((target, it) -> {
            if (now - it.usedAt() > TRUSTED_FOR.toNanos() && it.messages() <= 0) {
                forget(target);
            }
        });
        return known.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> entry.getValue().lookedAt() - now))
                .limit(most)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Throws, and ends the trust, unless the destination may be sent to. */
    Target look(Target target, BrokerConnection connection) throws Exception {
        DestinationReport report = ask(target, connection);
        if (report.flaw() != null && !target.mayDrop()) {
            forget(target);
            throw new WillNotKeep(report.flaw());
        }
        // A route that names what its groups are made of is left at that.
        boolean splits = !target.isTopic() && target.groupBy().size() == 1;
        List<String> all = splits ? selectors.learn(transport, target.name(), report.selectors()) : List.of();
        var withSelectors = new Target(target.name(), target.isTopic(), target.groupBy(), target.mayDrop(), all);
        long now = System.nanoTime();
        Known after = requireNonNull(known.compute(target, (key, before) -> {
            boolean stuck = before != null
                    && report.consumers() > 0
                    && before.messages() > 0
                    && report.messages() >= before.messages();
            int looks = before != null && stuck ? before.looksWithoutDraining() + 1 : 0;
            return new Known(withSelectors, now, before == null ? now : before.usedAt(), report.messages(), looks);
        }));
        show(target, report, after);
        // The look before a first send is too early to tell, and must not delay it.
        if (after.usedAt() != now) {
            queues.note(new Queues.Name(transport, prefix.remove(target.name())), report);
        }
        return withSelectors;
    }

    private DestinationReport ask(Target target, BrokerConnection connection) throws Exception {
        try {
            return connection.inspect(target);
        } catch (Exception e) {
            forget(target);
            if (target.mayDrop() && connection.isOpen()) {
                return DestinationReport.NOTHING_KNOWN;
            }
            throw e;
        }
    }

    private void show(Target target, DestinationReport report, Known state) {
        if (state.looksWithoutDraining() >= LOOKS_TO_SHOW) {
            troubles.raise(
                    Duty.DESTINATION,
                    subject(target),
                    "The queue " + Text.quote(target.name())
                            + " has consumers, and is not draining. They may be stuck or"
                            + " too slow, or its messages may belong to groups whose consumer does not select them");
        } else {
            troubles.passed(Duty.DESTINATION, subject(target));
        }
        if (report.concern() == null) {
            troubles.passed(Duty.DESTINATION, transport);
        } else {
            troubles.raise(Duty.DESTINATION, transport, report.concern());
        }
    }

    void forget(Target target) {
        known.remove(target);
        troubles.passed(Duty.DESTINATION, subject(target));
    }

    private String subject(Target target) {
        return transport + " " + target;
    }
}

package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.handler.LaneHandlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.spi.Outgoing;

/** Gives a topic's events to one consumer's handlers. Its lane is freed after each turn, since a rewind needs it free. */
public record ConsumerDriver(
        Database database, Handlers handlers, EventRules rules, RelaySettings settings, Pacing pacing, Clock clock)
        implements LaneDriver {
    @Override
    public Optional<String> obstacle(Lane lane) {
        return handlers.of(lane.topic(), lane.target()).isPresent()
                ? Optional.empty()
                : Optional.of("lacks its handlers");
    }

    @Override
    public Settlement deliver(Claim claim, Batch batch, Watchdog watchdog, Runnable whileWaiting) {
        Lane lane = claim.lane();
        LaneHandlers own = handlers.of(lane.topic(), lane.target()).orElseThrow();
        var preparer = new Preparer(
                rules.forHandlers(), Map.of(), null, (event, id) -> new Outgoing(event, id, false), pacing.parking());
        List<Prepared> events = choice(lane, batch, own).prepare(batch, preparer);
        var dispatch = new Dispatch(lane, events, own, pacing, Deadline.forSend(clock, settings, claim.claimedAt()));
        Settlement settlement = watchdog.whileWaiting(() -> dispatch.run(handlers.threads(), watchdog::progress));
        Map<String, Long> ignored = settlement.outcomes().stream()
                .map(Outcome::entry)
                .filter(entry -> entry.kind() == Entry.Kind.IGNORED)
                .collect(Collectors.groupingBy(entry -> entry.event().type(), Collectors.counting()));
        return ignored.isEmpty()
                ? settlement
                : settlement.with(sql -> ConsumerTypes.countIgnored(sql, database.dialect(), lane, ignored));
    }

    /** It asks the database only about a batch that is rewound, older than this node, or has types without a handler here. */
    private TypeChoice choice(Lane lane, Batch batch, LaneHandlers own) {
        List<Entry> wanted = batch.entries().stream().filter(Entry::isWanted).toList();
        Set<String> others = wanted.stream()
                .map(entry -> entry.event().type())
                .filter(type -> !own.takes(type))
                .collect(Collectors.toSet());
        // After the batch was read: a node says what it takes before it publishes anything.
        Map<String, ConsumerTypes.Taker> takers =
                others.isEmpty() ? Map.of() : database.autoCommit(sql -> ConsumerTypes.takers(sql, lane, others));
        Map<String, Long> applied = lane.cursor() < handlers.offeredAt() && !batch.fromHeld()
                ? handlers.marks().lastApplied(lane.target(), lane.topic(), lane.cursor(), settings.batchEvents())
                : Map.of();
        boolean shared =
                !applied.isEmpty() || takers.values().stream().anyMatch(one -> one != ConsumerTypes.Taker.NEVER);
        List<UUID> doubtful = wanted.stream()
                .filter(entry -> shared || entry.position() <= lane.rewoundThrough())
                .map(entry -> entry.event().id())
                .toList();
        return new TypeChoice(takers, handlers.marks().marked(lane.target(), doubtful), applied, lane.rewoundThrough());
    }
}

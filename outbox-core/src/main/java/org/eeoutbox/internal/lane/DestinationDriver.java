package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Optional;

/** Sends a topic's events to one of its destinations. */
public record DestinationDriver(BrokerSender sender, Pacing pacing, Observer observer) implements LaneDriver {
    @Override
    public Optional<String> obstacle(Lane lane) {
        return sender.obstacle(lane);
    }

    @Override
    public Settlement deliver(Claim claim, Batch batch, Watchdog watchdog, Runnable whileWaiting) {
        Lane lane = claim.lane();
        if (lane.endsInLog()) {
            List<Outcome> passed = batch.entries().stream()
                    .<Outcome>map(entry ->
                            entry.kind() == Entry.Kind.BEHIND ? new Outcome.Held(entry) : new Outcome.Done(entry))
                    .toList();
            return pacing.flowing(passed, pacing.batchLimit(lane));
        }
        var options =
                new BrokerSender.Options(idSuffix(lane), false, pacing.parking(), observer::batchSent, whileWaiting);
        return sender.send(claim, batch, watchdog, options);
    }

    /** Artemis remembers ids for each address, and two destinations may share one. The usual destination has the shortest. */
    private static String idSuffix(Lane lane) {
        String name = lane.endpoint().name();
        return name.equals("queue:" + lane.topic())
                ? ""
                : "#" + Integer.toUnsignedString(name.hashCode(), Character.MAX_RADIX);
    }

    @Override
    public boolean keepsLease() {
        return true;
    }

    @Override
    public Batch check(Batch batch) {
        return sender.check(batch);
    }
}

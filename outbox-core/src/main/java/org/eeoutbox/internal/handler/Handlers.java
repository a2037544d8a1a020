package org.eeoutbox.internal.handler;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.HandlerSettings;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;

/** All of this node's handlers, by their consumers and topics. */
public final class Handlers {
    private final Map<Key, LaneHandlers> lanes = new LinkedHashMap<>();
    private final List<Handler> all;
    private final InboxMarks marks;
    private final Executor threads;
    private volatile long offeredAt;

    private record Key(String topic, String consumer) {
        @Override
        public String toString() {
            return Text.quote(topic) + " (" + Endpoint.consumer(consumer) + ")";
        }
    }

    public Handlers(
            List<Handler> handlers,
            HandlerSettings settings,
            Database database,
            Clock clock,
            Executor threads,
            Spans spans) {
        this.threads = threads;
        all = List.copyOf(handlers);
        // A turn that is cut short meets marks of its own making, so these are not counted as duplicates.
        marks = new InboxMarks(database, consumer -> {});
        var context = new Call.Context(database, marks, clock, settings.timeout(), spans);
        handlers.stream()
                .collect(Collectors.groupingBy(
                        handler -> new Key(handler.topic(), handler.consumer()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((lane, own) -> lanes.put(lane, new LaneHandlers(own, context, settings.threads())));
    }

    public List<Handler> all() {
        return all;
    }

    public Optional<LaneHandlers> of(String topic, String consumer) {
        return Optional.ofNullable(lanes.get(new Key(topic, consumer)));
    }

    /** Notes the log's head as it was once the other nodes could know of these handlers. */
    public void setOfferedAt(long position) {
        offeredAt = position;
    }

    /** Another node may have passed over an event up to this position, for lack of a handler that this one has. */
    public long offeredAt() {
        return offeredAt;
    }

    public InboxMarks marks() {
        return marks;
    }

    /** What the calls run on. */
    public Executor threads() {
        return threads;
    }

    /** Call this each second. */
    public void watch(Troubles troubles) {
        lanes.forEach((lane, handlers) -> handlers.watch()
                .ifPresentOrElse(
                        call -> troubles.raise(Duty.HANDLER, lane.toString(), "In " + lane + ": " + call),
                        () -> troubles.passed(Duty.HANDLER, lane.toString())));
    }
}

package org.eeoutbox.internal.handler;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.HandlerSettings;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;

/** All of this node's handlers, by their lanes. */
public final class Handlers {
    private final Map<LaneName, LaneHandlers> lanes = new LinkedHashMap<>();
    private final Executor threads;

    public Handlers(
            List<Handler> handlers,
            HandlerSettings settings,
            Database database,
            Clock clock,
            Executor threads,
            Spans spans) {
        this.threads = threads;
        // A turn that is cut short meets marks of its own making, so these are not counted as duplicates.
        var means =
                new Call.Means(database, new InboxMarks(database, consumer -> {}), clock, settings.timeout(), spans);
        handlers.stream()
                .collect(Collectors.groupingBy(
                        handler -> LaneName.of(handler.topic(), Endpoint.consumer(handler.consumer())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((lane, own) -> lanes.put(lane, new LaneHandlers(own, means, settings.threads())));
    }

    public Map<LaneName, LaneHandlers> lanes() {
        return Collections.unmodifiableMap(lanes);
    }

    /** What the calls run on. */
    public Executor threads() {
        return threads;
    }

    /** Call this each second. */
    public void watch(Troubles troubles) {
        lanes.forEach((lane, handlers) -> handlers.watch()
                .ifPresentOrElse(
                        call -> troubles.raise(Duty.HANDLER, lane.key(), "In " + lane + ": " + call),
                        () -> troubles.passed(Duty.HANDLER, lane.key())));
    }
}

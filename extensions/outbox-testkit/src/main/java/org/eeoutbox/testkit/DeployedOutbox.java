package org.eeoutbox.testkit;

import java.time.Duration;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.status.Backlog;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.jspecify.annotations.Nullable;

/** An outbox that is running in a server, as its database shows it. It only reads, and needs no console. */
public final class DeployedOutbox {
    private static final long POLL_MILLIS = 25;

    private final Backlog backlog;

    /** Any data source for the application's database will do. Do not use it within a transaction. */
    public DeployedOutbox(DataSource database) {
        this(database, null);
    }

    /** For an application that sets {@code outbox.schema.name}. */
    public DeployedOutbox(DataSource database, @Nullable String schema) {
        backlog = new Backlog(Database.inspect(database, schema));
    }

    /**
     * Waits until every committed event that is due has been sent and applied, or is parked or held behind one that is.
     * An event that a consumer has passed over for want of a handler is no work either. It cannot see a message that is
     * still on a broker, on its way to a receiver.
     *
     * @return what is left, which is {@link Counts#NONE} unless something is parked or scheduled
     * @throws AssertionError at the timeout, naming each lane that still has work
     */
    public Counts awaitIdle(Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        while (backlog.hasWork()) {
            if (System.nanoTime() - start > timeout.toNanos()) {
                throw new AssertionError("The outbox still has work after " + timeout + ": "
                        + backlog.status(Tenants.ALL).lanes().stream()
                                .filter(lane ->
                                        lane.counts().waiting() + lane.counts().retrying() > 0)
                                .map(DeployedOutbox::describe)
                                .collect(Collectors.joining("; ")));
            }
            Thread.sleep(POLL_MILLIS);
        }
        return backlog.status(Tenants.ALL).total();
    }

    private static String describe(LaneStatus lane) {
        TopicStatus.Stall stall = lane.stall();
        return "the %s of %s has %s waiting and %s retrying"
                        .formatted(
                                lane.endpoint(),
                                lane.topic(),
                                lane.counts().waiting(),
                                lane.counts().retrying())
                + (lane.leftOver() ? ", and is left over" : "")
                + (lane.paused() ? ", and is paused" : stall == null ? "" : ", and is stalled: " + stall.reason());
    }
}

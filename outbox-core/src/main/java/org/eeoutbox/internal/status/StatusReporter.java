package org.eeoutbox.internal.status;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;

/** Gives the status, and does what it needs between requests: tells the other nodes of this one's troubles, and counts. */
public final class StatusReporter {
    private static final Logger LOG = System.getLogger(StatusReporter.class.getName());

    private final Backlog backlog;
    private final TroubleRows rows;
    private final String node;
    private final Troubles troubles;
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile List<String> told = List.of();
    private volatile long toldAt;

    public StatusReporter(Backlog backlog, TroubleRows rows, String node, Troubles troubles) {
        this.backlog = backlog;
        this.rows = rows;
        this.node = node;
        this.troubles = troubles;
    }

    /** This node's troubles come from its memory, since a full disk keeps them out of the database. */
    public Status status(Tenants tenants) {
        Status stored = backlog.status(tenants);
        Stream<Trouble> own = troubles.current().stream()
                .map(it -> new Trouble(it.duty(), it.reason(), stored.at().minus(it.age()), node));
        List<Trouble> all = Stream.concat(own, stored.troubles().stream().filter(it -> !node.equals(it.node())))
                .filter(it -> !tenants.isLimited() || it.duty().stopsEvents() || it.duty() == Duty.TYPES)
                .map(it -> tenants.isLimited() && it.node() != null ? withoutDetail(it) : it)
                .sorted(Comparator.comparing(Trouble::duty))
                .toList();
        return new Status(stored.at(), stored.topics(), stored.lanes(), all, stored.scheduledExact());
    }

    // An error can name other tenants' topics.
    private static Trouble withoutDetail(Trouble trouble) {
        return new Trouble(trouble.duty(), "An operator of all tenants can see why", trouble.since(), trouble.node());
    }

    public void tick(Executor threads) {
        if ((hasNews(troubles.current()) || backlog.tally().isDue()) && !running.get()) {
            threads.execute(this::work);
        }
    }

    private boolean hasNews(List<Troubles.Current> current) {
        return !reasons(current).equals(told)
                || (!told.isEmpty() && Clock.SYSTEM.hasPassed(TroubleRows.RENEWAL, toldAt));
    }

    private static List<String> reasons(List<Troubles.Current> current) {
        return current.stream().map(Troubles.Current::reason).toList();
    }

    private void work() {
        if (!running.compareAndSet(false, true)) {
            return;
        }
        try {
            List<Troubles.Current> current = troubles.current();
            if (hasNews(current)) {
                tell(current);
            }
            if (backlog.tally().isDue()) {
                backlog.tally().step();
            }
        } catch (OutboxException e) {
            LOG.log(Level.DEBUG, "Counting scheduled events failed", e);
        } finally {
            running.set(false);
        }
    }

    /** After a failure it waits for the next renewal, so that an outage is not made worse. */
    private void tell(List<Troubles.Current> current) {
        told = reasons(current);
        toldAt = System.nanoTime();
        try {
            rows.save(node, current);
        } catch (OutboxException e) {
            LOG.log(Level.DEBUG, "Storing this node's troubles failed", e);
        }
    }

    public void stop() {
        if (!told.isEmpty()) {
            tell(List.of());
        }
    }
}

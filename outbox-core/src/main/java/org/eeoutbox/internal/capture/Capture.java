package org.eeoutbox.internal.capture;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.receive.Inlet;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.transport.Queues;
import org.eeoutbox.spi.DestinationReport;
import org.jspecify.annotations.Nullable;

/** This node's way to one other outbox. */
public final class Capture implements Inlet.Opener {
    private static final Duration MEASURE_EVERY = Duration.ofSeconds(10);

    private final ReceiverSettings receiver;
    private final Database database;
    private final Clock clock;
    private final Captured source;
    private final Queues queues;
    private @Nullable String first;
    private long measuredAt;

    public Capture(CaptureSettings capture, Database database, RelaySettings settings, Clock clock) {
        this.database = database;
        this.clock = clock;
        receiver = capture.receiver();
        source = capture.kind() == CaptureSettings.Kind.TRAM
                ? new TramTable(capture, database, settings, clock)
                : new Tailed(capture, database);
        queues = new Queues(database);
        measuredAt = clock.nanos() - MEASURE_EVERY.toNanos();
    }

    public ReceiverSettings receiver() {
        return receiver;
    }

    /**
     * Finds where a new capture begins. If it cannot, the application does not start, since it might write rows that no
     * one would read. A capture that has begun only stalls.
     */
    public void begin() {
        if (stored().isPresent()) {
            return;
        }
        try {
            first = source.begin();
        } catch (Exception e) {
            throw new OutboxException("The capture " + receiver.name() + " cannot begin: "
                    + Failure.of(e).summary());
        }
    }

    /** Comes once the lane is there. */
    public void storeBeginning() {
        if (first != null) {
            database.autoCommit(sql -> sql.update(
                    "UPDATE outbox_lane SET resume_at = ? WHERE topic = ? AND resume_at IS NULL",
                    first,
                    receiver.lane().key()));
        }
    }

    private Optional<String> stored() {
        return database.autoCommit(sql -> sql.first(
                "SELECT resume_at FROM outbox_lane WHERE topic = ? AND destination = ? AND resume_at IS NOT NULL",
                row -> row.getString(1),
                receiver.lane().key(),
                receiver.from().destination()));
    }

    @Override
    public Inlet open(@Nullable String position) throws Exception {
        return source.open(position == null ? source.begin() : position);
    }

    /** Every node does this, apart from the lease: the lag matters most while the capture is paused or stalled. */
    public boolean measure() {
        if (clock.hasPassed(MEASURE_EVERY, measuredAt)) {
            measuredAt = clock.nanos();
            stored().ifPresent(this::measure);
        }
        return false;
    }

    private void measure(String position) {
        try {
            source.backlog(position)
                    .ifPresent(backlog -> queues.note(
                            new Queues.Name(
                                    ReceiverSettings.CAPTURE, receiver.lane().key()),
                            DestinationReport.ofQueue(backlog, 1)));
        } catch (Exception e) {
            System.getLogger(Capture.class.getName())
                    .log(Level.DEBUG, "Measuring a capture's lag failed; its stall says why", e);
        }
    }
}

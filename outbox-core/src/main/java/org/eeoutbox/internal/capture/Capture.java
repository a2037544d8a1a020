package org.eeoutbox.internal.capture;

import java.lang.System.Logger.Level;
import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.receive.ReceiverRow;
import org.eeoutbox.internal.receive.SourceReader;
import org.eeoutbox.internal.rules.Failure;
import org.jspecify.annotations.Nullable;

/** This node's way to one other outbox. */
public final class Capture implements SourceReader.Opener {
    private static final Duration MEASURE_EVERY = Duration.ofSeconds(10);

    private final ReceiverRow row;
    private final Clock clock;
    private final Captured source;

    private @Nullable String first;
    private long measuredAt;

    public Capture(CaptureSettings capture, ReceiverRow row, Database database, RelaySettings settings, Clock clock) {
        this.row = row;
        this.clock = clock;

        source = capture.kind() == CaptureSettings.Kind.TRAM
                ? new TramTable(capture, database, settings, clock)
                : new Tailed(capture, database);

        measuredAt = clock.nanos() - MEASURE_EVERY.toNanos();
    }

    /**
     * Finds where a new capture begins. If it cannot, the application does not start, since it might write rows that no
     * one would read. A capture that has begun only stalls.
     */
    public void begin() {
        if (row.position().isPresent()) {
            return;
        }
        try {
            first = source.begin();
        } catch (Exception e) {
            throw new OutboxException("The capture " + row.receiver().name() + " cannot begin: "
                    + Failure.of(e).summary());
        }
    }

    /** Comes once its row is there. */
    public void storeBeginning() {
        if (first != null) {
            row.begin(first);
        }
    }

    @Override
    public SourceReader open(@Nullable String position) throws Exception {
        return source.open(position == null ? source.begin() : position);
    }

    /** Every node does this, apart from the lease: the lag matters most while the capture is paused or stalled. */
    public void measure() {
        if (clock.hasPassed(MEASURE_EVERY, measuredAt)) {
            measuredAt = clock.nanos();
            row.position().ifPresent(this::measure);
        }
    }

    private void measure(String position) {
        try {
            source.backlog(position).ifPresent(backlog -> row.noteBacklog(backlog, 1));
        } catch (Exception e) {
            System.getLogger(Capture.class.getName())
                    .log(Level.DEBUG, "Measuring a capture's lag failed; its stall says why", e);
        }
    }
}

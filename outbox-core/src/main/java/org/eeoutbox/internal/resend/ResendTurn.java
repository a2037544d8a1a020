package org.eeoutbox.internal.resend;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.lane.Turn;
import org.eeoutbox.status.HistoryGone;
import org.jspecify.annotations.Nullable;

/** One batch of a resend. */
final class ResendTurn implements Turn {
    private final ResendLanes lanes;
    private final ResendLane lane;
    private ResendLanes.Read read;
    private @Nullable UUID token;
    private @Nullable HistoryGone gone;

    ResendTurn(ResendLanes lanes, ResendLane lane) {
        this.lanes = lanes;
        this.lane = lane;
        read = new ResendLanes.Read(new Batch(List.of()), lane.cursor());
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public boolean claim(Duration lease) {
        token = lanes.claim(lane, lease).orElse(null);
        return token != null;
    }

    @Override
    public Batch read(int maxEvents, long maxBytes) {
        try {
            read = lanes.read(lane, maxEvents, maxBytes);
        } catch (HistoryGone e) {
            gone = e;
        }
        return read.batch();
    }

    @Override
    public void settle(Settlement settlement) {
        if (gone == null) {
            lanes.settle(lane, requireNonNull(token), read, settlement);
        } else {
            lanes.fail(lane, requireNonNull(token), String.valueOf(gone.getMessage()));
        }
    }

    @Override
    public void release() {
        lanes.release(lane, requireNonNull(token));
    }
}

package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.OptionalLong;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.TooLarge;

/** One batch of one lane, as that lane's tables see it. The {@link TurnRunner} calls these in order. */
public interface Turn {
    Lane lane();

    /** When the lane was claimed for this turn, on the node's clock, if that has been done already. */
    default OptionalLong claimedAt() {
        return OptionalLong.empty();
    }

    /** Returns false if another node has taken the lane, or has moved its cursor. */
    boolean claim(Duration lease);

    /** It is called again with more bytes if it throws {@link TooLarge}. */
    Batch read(int maxEvents, long maxBytes);

    /** The batch is about to be sent. The claim lasts for the turn, and may be enlarged. */
    default void beforeSend(Batch batch, Memory.Claim memory) {}

    /** The node has nothing to do for this batch but to wait. It may be told so more than once. */
    default void whileWaiting() {}

    /** The broker has taken events, in this time. */
    default void sentIn(Duration time) {}

    /** Records the result and frees the lane. It changes nothing if the lane was taken over. */
    void settle(Settlement settlement);

    /** Frees the lane and records nothing. */
    void release();
}

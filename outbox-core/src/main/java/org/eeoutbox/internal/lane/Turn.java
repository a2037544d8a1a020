package org.eeoutbox.internal.lane;

import java.time.Duration;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.TooLarge;

/** One batch of one lane, as that lane's tables see it. The {@link TurnRunner} calls these in order. */
public interface Turn {
    Lane lane();

    /** Returns false if another node has taken the lane, or has moved its cursor. */
    boolean claim(Duration lease);

    /** It is called again with more bytes if it throws {@link TooLarge}. */
    Batch read(int maxEvents, long maxBytes);

    /** The batch is about to be sent. The claim lasts for the turn, and may be enlarged. */
    default void beforeSend(Batch batch, Memory.Claim memory) {}

    /** The broker has taken events, in this time. */
    default void sentIn(Duration time) {}

    /** Records the result and frees the lane. It changes nothing if the lane was taken over. */
    void settle(Settlement settlement);

    /** Frees the lane and records nothing. */
    void release();
}

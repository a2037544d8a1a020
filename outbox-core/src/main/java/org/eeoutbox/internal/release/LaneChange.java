package org.eeoutbox.internal.release;

import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Lane;
import org.jspecify.annotations.Nullable;

/** What must be done to one lane, for it to be as the running nodes say. */
sealed interface LaneChange {
    /**
     * A lane begins.
     *
     * @param route null for a consumer
     * @param ended the row that it had before it was removed, if there is one
     * @param after the destination at whose cursor it starts, if the topic has one
     * @param replaces whether it takes that one's place, and so gets its held events too
     */
    record Begin(
            String target,
            @Nullable Route route,
            @Nullable String owner,
            boolean qualified,
            @Nullable Lane ended,
            @Nullable Lane after,
            boolean replaces)
            implements LaneChange {}

    /** A lane goes on from where it stands, with these settings. */
    record Use(Lane lane, @Nullable Route route, @Nullable String owner) implements LaneChange {}

    /** A lane is no longer served. One that has never had anywhere to deliver to ends, and any other is left over. */
    record Retire(Lane lane, boolean ends) implements LaneChange {}

    /** Events of a type are missed from now on, should no node take them. */
    record Take(Lane lane, String type) implements LaneChange {}
}

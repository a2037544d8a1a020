package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;

/**
 * Parked events by cause.
 *
 * @param asOf the database's time; a filter {@link ParkedFilter#until until} then means the events that were counted
 * @param causes the largest groups first, up to a hundred
 */
public record Causes(Instant asOf, long parked, long held, List<Cause> causes) {
    /**
     * One group.
     *
     * @param topics some of the topics affected: up to six, in alphabetical order
     * @param tenants likewise
     * @param since when the first was parked
     * @param oldestHeldSeconds the age of the oldest event behind one of them, or 0
     */
    public record Cause(
            String cause,
            long parked,
            List<String> topics,
            List<String> tenants,
            Instant since,
            long held,
            long oldestHeldSeconds) {}
}

package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.util.List;
import org.eeoutbox.internal.jdbc.Sql;
import org.jspecify.annotations.Nullable;

/**
 * What a turn records as it gives its lane back.
 *
 * @param outcomes of the batch's first entries, with no gaps; the rest are left as they were
 * @param batchLimit for the next turn
 * @param yields whether the next event is for another node
 * @param extra what the lane's driver records in the same transaction
 */
public record Settlement(
        List<Outcome> outcomes,
        int batchLimit,
        @Nullable Stall stall,
        boolean yields,
        @Nullable Extra extra) {
    public interface Extra {
        void write(Sql sql) throws SQLException;
    }

    public Settlement(List<Outcome> outcomes, int batchLimit, @Nullable Stall stall) {
        this(outcomes, batchLimit, stall, false, null);
    }

    public Settlement with(Extra more) {
        return new Settlement(outcomes, batchLimit, stall, yields, more);
    }

    /** Whether no event gets a held row. */
    boolean isAllDone() {
        return outcomes.stream().allMatch(Outcome.Done.class::isInstance);
    }
}

package org.eeoutbox.internal.jdbc;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Keeps a statement that lists its rows by their key on that key's index.
 *
 * <p>The planners scan a table that is small, or that their statistics show as small. A {@code DELETE} then waits for each
 * row that an open transaction has written, and with old statistics any statement may read a large table whole.
 */
final class MysqlKeys {
    private static final Pattern BY_LIST = Pattern.compile(
            "(DELETE FROM|FROM|UPDATE)\\s+(outbox_\\w+)(?=(?: SET .*?)? WHERE (?:\\w+ IS NULL AND )?(\\w+) = ANY \\(\\?\\))",
            Pattern.DOTALL);

    private static final Map<String, String> INDEXES = Map.of(
            "outbox_pending.seq", "PRIMARY",
            "outbox_log.log_position", "PRIMARY",
            "outbox_log.event_id", "outbox_log_event",
            "outbox_held.log_position", "PRIMARY",
            "outbox_resolved.log_position", "PRIMARY",
            "outbox_correction.log_position", "PRIMARY",
            "outbox_attempt.log_position", "outbox_attempt_position",
            "outbox_inbox.event_id", "PRIMARY");

    private final String delete;

    /** A plain {@code DELETE} takes no {@code FORCE INDEX}, and in the form for joins MySQL may scan in spite of it. */
    MysqlKeys(boolean hasIndexHint) {
        delete = hasIndexHint
                ? "DELETE /*+ INDEX(%1$s `%2$s`) */ FROM %1$s"
                : "DELETE %1$s FROM %1$s FORCE INDEX (%2$s)";
    }

    String force(String statement) {
        return statement.contains("= ANY (?)") ? BY_LIST.matcher(statement).replaceAll(this::force) : statement;
    }

    private String force(MatchResult found) {
        String table = found.group(2);
        String index = INDEXES.get(table + "." + found.group(3));
        if (index == null) {
            return found.group();
        }
        return found.group(1).startsWith("DELETE")
                ? delete.formatted(table, index)
                : found.group() + " FORCE INDEX (" + index + ")";
    }
}

package org.eeoutbox.internal.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.rules.Redaction;
import org.eeoutbox.internal.rules.Secrets;
import org.jspecify.annotations.Nullable;

/** Takes rows and passwords out of a driver's errors. Viewers see errors, and an erasure does not reach the logs. */
final class SqlErrors {
    /** PostgreSQL's details and context, which can quote a row, follow the first line in every language. */
    private static final Pattern FURTHER_LINES = Pattern.compile("(?s)[\\r\\n].*");

    private static final Pattern FROM_FIRST_QUOTE = Pattern.compile("(?s)[\"«»„“].*");
    private static final String DATA_EXCEPTION = "22";

    private SqlErrors() {}

    /** The result has the same state, code, JDBC class and frames, and so have its causes and next exceptions. */
    static SQLException withoutRows(SQLException error) {
        return (SQLException) Redaction.of(error, SqlErrors::wording);
    }

    private static @Nullable String wording(Throwable error) {
        // A batch's own message has the statement with its values, and its cause has the reason.
        Throwable telling = Failure.causes(error)
                .filter(cause -> !(cause instanceof BatchUpdateException) || cause.getCause() == null)
                .findFirst()
                .orElse(error);
        String message = telling.getMessage();
        if (message == null) {
            return null;
        }
        String line = FURTHER_LINES.matcher(message).replaceFirst("");
        // The first line quotes a value if that could not be converted.
        return telling instanceof SQLException sql
                        && String.valueOf(sql.getSQLState()).startsWith(DATA_EXCEPTION)
                ? FROM_FIRST_QUOTE.matcher(line).replaceFirst("…")
                : Secrets.hideLikely(line);
    }
}

package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells an error that any statement would have met from one that a statement has caused. */
public final class Outages {
    /**
     * The connection, the server's resources, its shutdown or start, its disk, a read-only server, and H2's closed or
     * broken database.
     */
    private static final Pattern STATES = Pattern.compile("08...|53[0134]..|57P0.|58...|25006|90067|90098|90121");

    /** MariaDB's and MySQL's full disk, read-only server and killed connection, which have no state of their own. */
    private static final Set<Integer> CODES = Set.of(1021, 1114, 1290, 1836, 1927);

    private Outages() {}

    /** Whether this error itself, and not one of its causes, is a database's. */
    public static boolean isFromDatabase(Throwable error) {
        return error instanceof SQLException;
    }

    public static boolean isOutage(Throwable error) {
        return error instanceof SQLRecoverableException
                || error instanceof SQLTransientConnectionException
                || error instanceof SQLNonTransientConnectionException
                || (error instanceof SQLException sql
                        && (STATES.matcher(String.valueOf(sql.getSQLState())).matches()
                                || CODES.contains(sql.getErrorCode())));
    }
}

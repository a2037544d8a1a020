package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;

/** Puts a connection back as it was. A resource, so that its failure never hides the first one. */
public interface Undo extends AutoCloseable {
    Undo NOTHING = () -> {};

    @Override
    void close() throws SQLException;
}

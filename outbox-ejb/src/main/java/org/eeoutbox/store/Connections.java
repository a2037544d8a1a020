package org.eeoutbox.store;

/** Tells one connection from another. */
public final class Connections {
    private final Database database;

    Connections(Database database) {
        this.database = database;
    }

    /** A query whose one value is the same only on one connection. */
    public String query() {
        return database.dialect().connectionQuery();
    }

    /** That value for the connection of the caller's JTA transaction. */
    public String current() {
        return database.joined(
                sql -> sql.first(query(), row -> row.getString(1)).orElseThrow());
    }
}

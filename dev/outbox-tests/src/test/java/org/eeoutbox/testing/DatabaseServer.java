package org.eeoutbox.testing;

import org.eeoutbox.launcher.Database;

/** A real database server on loopback. */
public interface DatabaseServer {
    int port();

    /** It is dropped when the test or class that asked for it has ended. */
    Database newDatabase();

    /** The same database, reached through a proxy. */
    default Database through(Proxy proxy, Database database) {
        return new Database(
                database.url().replace(":" + port(), ":" + proxy.port()), database.user(), database.password());
    }
}

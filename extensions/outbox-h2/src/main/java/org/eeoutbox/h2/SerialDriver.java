package org.eeoutbox.h2;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** For WildFly. It takes H2's own URLs, and so does not register with {@link DriverManager}. */
public final class SerialDriver extends org.h2.Driver {
    @Override
    public @Nullable Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = super.connect(url, properties);
        return connection == null ? null : SerialConnection.of(connection);
    }
}

package org.eeoutbox.launcher;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;

/** The database that the server's pool will use. */
public record Database(String url, String user, String password) {
    private static final int LOGIN_SECONDS = 10;

    /** As a user has given it. MariaDB's driver serves MySQL too, and takes its socket timeout only from the URL. */
    static Database given(String typed, String user, String password) {
        String url = typed.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
        boolean lacksTimeout = url.startsWith("jdbc:mariadb:") && !url.contains("socketTimeout");
        return new Database(
                lacksTimeout ? url + (url.contains("?") ? "&" : "?") + "socketTimeout=30000" : url, user, password);
    }

    /** A file database that writes each commit before it returns, and that only the server closes. */
    public static Database h2(Path folder) {
        if (folder.toString().contains(";")) {
            throw new StartFailure("H2 cannot use a folder with ';' in its path. Set OUTBOX_DATA_DIR to another.");
        }
        String options = ";WRITE_DELAY=0;LOCK_TIMEOUT=30000;DB_CLOSE_DELAY=-1;DB_CLOSE_ON_EXIT=FALSE";
        return new Database("jdbc:h2:file:" + folder.resolve("outbox") + options, "sa", "sa");
    }

    /** The name of its file of Payara resources. */
    String kind() {
        if (url.startsWith("jdbc:h2:")) {
            return "h2";
        }
        if (url.startsWith("jdbc:postgresql:")) {
            return "postgresql";
        }
        if (url.startsWith("jdbc:mariadb:")) {
            return "mariadb";
        }
        throw new StartFailure("the database " + this + " is not supported. Write OUTBOX_DB_URL as"
                + " jdbc:postgresql://host:5432/database or jdbc:mariadb://host:3306/database");
    }

    /** Its driver's jar, among the launcher's libraries. */
    String driverJar() {
        return switch (kind()) {
            case "h2" -> "outbox-h2.jar";
            case "mariadb" -> "mariadb-java-client.jar";
            default -> "postgresql.jar";
        };
    }

    /** Finds in a second what the server would report after twenty, at great length. */
    void check() {
        if (kind().equals("h2")) {
            return;
        }
        DriverManager.setLoginTimeout(LOGIN_SECONDS);
        try {
            connect().close();
        } catch (SQLException e) {
            throw new StartFailure("cannot connect to the database %s: %s Check OUTBOX_DB_URL, OUTBOX_DB_USER and %s"
                    .formatted(this, String.valueOf(e.getMessage()).replace(url, toString()), "OUTBOX_DB_PASSWORD."));
        }
    }

    /** Whether it has the outbox's tables without the example shop's. */
    boolean hasAnothersOutbox() throws SQLException {
        if (kind().equals("h2")) {
            // Opening its file here could keep the server out.
            return false;
        }
        // MariaDB lists the tables of all its databases.
        String query =
                "SELECT LOWER(table_name) FROM information_schema.tables WHERE LOWER(table_name) IN ('outbox_head', 'shop_stock')"
                        + (kind().equals("mariadb") ? " AND table_schema = DATABASE()" : "");
        var found = new HashSet<String>();
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet tables = statement.executeQuery(query)) {
            while (tables.next()) {
                found.add(tables.getString(1));
            }
        }
        return found.equals(Set.of("outbox_head"));
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user.isEmpty() ? null : user, password.isEmpty() ? null : password);
    }

    /** Leaves out whatever could be a password. */
    @Override
    public String toString() {
        return url.replaceAll("[?;].*", "").replaceAll("//[^/]*@", "//").replaceAll(":[^:]*@", ":@");
    }
}

package org.eeoutbox.internal.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.debezium.config.Configuration;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mariadb.MariaDbConnectorConfig;
import io.debezium.connector.mariadb.jdbc.MariaDbConnection;
import io.debezium.connector.mariadb.jdbc.MariaDbConnectionConfiguration;
import io.debezium.connector.mariadb.jdbc.MariaDbFieldReader;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.TailSettings;
import org.jspecify.annotations.Nullable;

/** MariaDB's binary log. An offset is a file and a place in it, which mean something on one server alone. */
final class MariaDbLog implements DatabaseLog {
    private static final String TABLE =
            "SELECT table_schema, table_name FROM information_schema.tables WHERE LOWER(CONCAT(table_schema, '.', table_name)) = LOWER(?)";
    private static final Map<String, String> NEEDED =
            Map.of("log_bin", "ON", "binlog_format", "ROW", "binlog_row_image", "FULL", "log_bin_compress", "OFF");
    private static final String SERVER = "outbox_server_id";

    /** A change of the table that starts at the offset, and so comes again from there. */
    private static final String CHANGE = "outbox_change";

    /** The numbers of the files grow past six digits. */
    private static final Comparator<String> FILES =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private final TailSettings settings;
    private final Map<String, String> config;
    private final MariaDbConnectionConfiguration jdbc;
    private final MariaDbFieldReader fields;

    MariaDbLog(TailSettings settings, Map<String, String> given) {
        this.settings = settings;
        config = JdbcAddress.addTo(
                given,
                settings,
                3306,
                name -> Optional.of("database.ssl.mode").filter(any -> name.matches("(?i)sslMode|useSsl")));
        registerDriver();
        config.remove("database.dbname");
        config.computeIfPresent("database.ssl.mode", (name, mode) -> switch (mode.toLowerCase(Locale.ROOT)) {
            case "false", "disabled", "preferred" -> "disable";
            case "required" -> "trust";
            case "true", "verify_identity" -> "verify-full";
            default -> mode.toLowerCase(Locale.ROOT).replace('_', '-');
        });
        config.putAll(Map.of(
                "connector.class",
                MariaDbConnector.class.getName(),
                "database.server.id",
                Long.toString(ThreadLocalRandom.current().nextLong(1 << 30, Integer.MAX_VALUE)),
                "snapshot.mode",
                "no_data",
                "schema.history.internal",
                StartingTable.class.getName(),
                "schema.history.internal.store.only.captured.tables.ddl",
                "true",
                // Those of other tables must not stop it. After one of its own, a row that does not fit does.
                "schema.history.internal.skip.unparseable.ddl",
                "true",
                // The client's own reconnection could repeat rows. The interval also paces the server's heartbeats.
                "connect.keep.alive",
                "false",
                "connect.keep.alive.interval.ms",
                "2000",
                "connect.timeout.ms",
                "5000"));
        config.putIfAbsent("topic.prefix", "outbox");
        // Otherwise it names the JVM's zone, which a server without its tables of zones refuses.
        config.putIfAbsent("database.timezone", "disable");
        Configuration quick = Configuration.from(config)
                .edit()
                .with("driver.socketTimeout", 30_000)
                .build();
        jdbc = new MariaDbConnectionConfiguration(quick);
        fields = new MariaDbFieldReader(new MariaDbConnectorConfig(quick));
    }

    /** The connector asks DriverManager, which in a server has not looked at the application's jars. */
    private static void registerDriver() {
        try {
            Class.forName("org.mariadb.jdbc.Driver");
        } catch (ClassNotFoundException e) {
            throw new OutboxException(
                    "Tailing MariaDB needs org.mariadb.jdbc:mariadb-java-client in the application", e);
        }
    }

    private Queries connect() {
        return Queries.on(new MariaDbConnection(jdbc, fields), settings);
    }

    @Override
    public Map<String, String> connector(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            List<String> table = sql.table(TABLE, settings.table());
            var all = new HashMap<>(config);
            all.put("database.include.list", Queries.only(table.subList(0, 1)));
            all.put(StartingTable.SETTING, String.valueOf(offset.get(StartingTable.STATEMENTS)));
            all.put("table.include.list", Queries.only(table));
            return all;
        }
    }

    @Override
    public Map<String, Object> begin(@Nullable Map<String, Object> given) throws SQLException {
        try (Queries sql = connect()) {
            checkServer(sql);
            List<String> end = sql.rows("SHOW MASTER STATUS").get(0);
            Map<String, Object> start =
                    requireNonNullElse(given, Map.of("file", end.get(0), "pos", Long.valueOf(end.get(1))));
            if (!(start.get("file") instanceof String file) || !(start.get("pos") instanceof Long place)) {
                throw new OutboxException(settings.key("offset") + " has no file and pos");
            }
            List<String> table = sql.table(TABLE, settings.table());
            String create = sql.rows("SHOW CREATE TABLE `" + String.join("`.`", table) + "`")
                    .get(0)
                    .get(1);
            return Map.of(
                    "file",
                    file,
                    "pos",
                    place,
                    SERVER,
                    sql.value("SELECT @@server_id"),
                    StartingTable.STATEMENTS,
                    statement(table.get(0), create));
        }
    }

    private void checkServer(Queries sql) throws SQLException {
        if (!sql.value("SELECT VERSION()").contains("MariaDB")) {
            throw new OutboxException("The log of MySQL cannot be tailed, only that of MariaDB");
        }
        for (var needed : new TreeMap<>(NEEDED).entrySet()) {
            if (!sql.rows("SHOW GLOBAL VARIABLES LIKE '" + needed.getKey() + "'")
                    .get(0)
                    .get(1)
                    .equalsIgnoreCase(needed.getValue())) {
                throw new OutboxException("MariaDB needs " + needed.getKey() + " = " + needed.getValue());
            }
        }
        String grants = sql.rows("SHOW GRANTS").stream()
                .map(row -> row.get(0))
                .filter(grant -> grant.contains(" ON *.* "))
                .collect(Collectors.joining());
        if (!grants.contains("ALL PRIVILEGES")
                && !(grants.contains("REPLICATION SLAVE") && grants.contains("BINLOG MONITOR"))) {
            throw new OutboxException(
                    "Its user may not read the log. Run: GRANT REPLICATION SLAVE, BINLOG MONITOR ON *.* TO "
                            + sql.value("SELECT CURRENT_USER()"));
        }
        String schema = sql.table(TABLE, settings.table()).get(0);
        List<String> status = sql.rows("SHOW MASTER STATUS").get(0);
        if ((!status.get(2).isEmpty() && !List.of(status.get(2).split(",", -1)).contains(schema))
                || List.of(status.get(3).split(",", -1)).contains(schema)) {
            throw new OutboxException("MariaDB's binlog_do_db or binlog_ignore_db keeps " + schema + " out of the log");
        }
    }

    @Override
    public void check(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            checkServer(sql);
            if (!sql.value("SELECT @@server_id").equals(offset.get(SERVER))) {
                throw DatabaseLog.lostPlace(
                        "it has read the log of a server with another server_id, and cannot follow a failover");
            }
            if (sql.rows("SHOW BINARY LOGS").stream()
                    .noneMatch(log -> log.get(0).equals(file(offset)) && Long.parseLong(log.get(1)) >= place(offset))) {
                throw DatabaseLog.lostPlace("MariaDB has purged or reset the binary log " + file(offset));
            }
        }
    }

    @Override
    public OptionalLong lag(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            return OptionalLong.of(Math.max(
                    0,
                    sql.rows("SHOW BINARY LOGS").stream()
                                    .filter(log -> FILES.compare(log.get(0), file(offset)) >= 0)
                                    .mapToLong(log -> Long.parseLong(log.get(1)))
                                    .sum()
                            - place(offset)));
        }
    }

    @Override
    public Map<String, Object> restartPoint(SourceRecord record, Map<String, Object> last) {
        Map<String, ?> at = record.sourceOffset();
        var next = new HashMap<>(last);
        int order = FILES.compare(file(at), file(last));
        if (order > 0 || (order == 0 && place(at) > place(last))) {
            next.putAll(Map.of("file", file(at), "pos", place(at)));
            if (next.remove(CHANGE) instanceof String passed) {
                next.put(StartingTable.STATEMENTS, last.get(StartingTable.STATEMENTS) + passed);
            }
        }
        if (record.value() instanceof Struct change
                && change.schema().field("ddl") != null
                && !change.getArray("tableChanges").isEmpty()) {
            next.put(CHANGE, statement(change.getString("databaseName"), change.getString("ddl")));
        }
        return next;
    }

    private static String statement(String database, String text) {
        return "USE `" + database + "`;\n" + text + "\n;\n";
    }

    private static String file(Map<String, ?> offset) {
        return String.valueOf(offset.get("file"));
    }

    private static long place(Map<String, ?> offset) {
        return ((Number) requireNonNull(offset.get("pos"))).longValue();
    }
}

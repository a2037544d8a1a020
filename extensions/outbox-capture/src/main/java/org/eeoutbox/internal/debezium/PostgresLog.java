package org.eeoutbox.internal.debezium;

import static java.util.Objects.requireNonNull;

import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConfiguration;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.tail.TailSettings;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's write-ahead log, through a replication slot. An offset is the end of a commit. */
final class PostgresLog implements DatabaseLog {
    private static final String TABLE = """
            SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
             WHERE relkind IN ('r', 'p') AND lower(nspname || '.' || relname) = lower(?)""";

    private static final String SLOT = """
            SELECT confirmed_flush_lsn - '0/0', restart_lsn IS NOT NULL AND to_jsonb(s) ->> 'wal_status' IS DISTINCT FROM 'lost',
                   plugin = 'pgoutput' AND database = current_database()
              FROM pg_replication_slots s WHERE slot_name = ?""";

    private static final String PUBLISHED = """
            SELECT pubinsert FROM pg_publication JOIN pg_publication_tables USING (pubname)
             WHERE pubname = ? AND schemaname = ? AND tablename = ?""";

    /** The connector hears of no transaction without a row for it, so an idle slot needs one to move on. Any role may write this. */
    private static final String NUDGE = """
            SELECT pg_logical_emit_message(TRUE, 'eeoutbox', '') FROM pg_replication_slots
             WHERE slot_name = ? AND pg_current_wal_lsn() - confirmed_flush_lsn > 1 << 20""";

    private final TailSettings settings;
    private final Map<String, String> config;
    private final JdbcConfiguration jdbc;
    private final String slot;
    private final String publication;

    PostgresLog(TailSettings settings, Map<String, String> given) {
        this.settings = settings;
        config = JdbcAddress.addTo(
                given, settings, 5432, name -> Optional.of("database." + name).filter(any -> name.startsWith("ssl")));
        // Slots are the whole server's.
        String own = Text.clip("outbox_" + settings.name() + "_" + config.get("database.dbname"), 63)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]", "_");
        slot = given.getOrDefault("slot.name", given.isEmpty() ? own : "debezium");
        publication = given.getOrDefault("publication.name", given.isEmpty() ? own : "dbz_publication");
        config.putAll(Map.of(
                "connector.class", PostgresConnector.class.getName(),
                "plugin.name", "pgoutput",
                "slot.name", slot,
                "slot.max.retries", "0",
                "publication.name", publication,
                "publication.autocreate.mode", "disabled",
                "message.prefix.exclude.list", ".*",
                "status.update.interval.ms", "2000",
                "snapshot.mode", "no_data"));
        config.putIfAbsent("topic.prefix", "outbox");
        if (Router.takesEveryRowFirst(given)) {
            config.put("sourceinfo.struct.maker", BareSource.class.getName());
        }
        var quick = new HashMap<>(config);
        quick.putAll(Map.of("database.connectTimeout", "3", "database.socketTimeout", "60"));
        jdbc = new PostgresConnectorConfig(Configuration.from(quick)).getJdbcConfig();
    }

    private Queries connect() {
        return Queries.on(new PostgresConnection(jdbc, "EE Outbox capture"), settings);
    }

    @Override
    public Map<String, String> connector(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            var all = new HashMap<>(config);
            all.put("table.include.list", Queries.only(sql.table(TABLE, settings.table())));
            return all;
        }
    }

    @Override
    public Map<String, Object> begin(@Nullable Map<String, Object> given) throws SQLException {
        if (given != null) {
            throw new OutboxException(
                    settings.key("offset") + " is not for PostgreSQL, where the connector's slot has the position");
        }
        try (Queries sql = connect()) {
            checkServer(sql);
            List<String> table = sql.table(TABLE, settings.table());
            if (sql.rows(SLOT, slot).isEmpty()) {
                // First, since the slot must never meet a change from a time when its publication was not there.
                if (sql.rows("SELECT 1 FROM pg_publication WHERE pubname = ?", publication)
                        .isEmpty()) {
                    createPublication(sql, table);
                }
                checkPublication(sql, table);
                createSlot(sql);
            }
            return Map.of("lsn", confirmed(sql));
        }
    }

    private void checkServer(Queries sql) throws SQLException {
        if (!sql.value("SHOW wal_level").equals("logical")) {
            throw new OutboxException("PostgreSQL needs wal_level = logical, and a restart");
        }
        // Hosted servers give the right through a role of their own.
        String mayReplicate = """
                SELECT 1 FROM pg_roles WHERE (rolname = current_user AND (rolreplication OR rolsuper))
                    OR (rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE'))""";
        if (sql.rows(mayReplicate).isEmpty()) {
            throw new OutboxException("Its user may not read the log. Run: ALTER ROLE "
                    + sql.value("SELECT quote_ident(current_user)") + " REPLICATION");
        }
    }

    /** With inserts alone, the table's deletes need no replica identity. */
    private void createPublication(Queries sql, List<String> table) throws SQLException {
        String create = sql.value(
                "SELECT format('CREATE PUBLICATION %I FOR TABLE %I.%I WITH (publish = insert, publish_via_partition_root)', ?::text, ?::text, ?::text)",
                publication, table.get(0), table.get(1));
        try {
            sql.connection().execute(create);
        } catch (SQLException e) {
            throw new OutboxException("It cannot create its publication. Have the table's owner run: " + create, e);
        }
    }

    private void createSlot(Queries sql) throws SQLException {
        boolean failover = Boolean.parseBoolean(config.get("slot.failover"));
        // It waits for every open transaction that has written. Left waiting, it would make a forgotten slot.
        sql.connection().execute("SET statement_timeout = '45s'");
        try {
            sql.rows(
                    "SELECT pg_create_logical_replication_slot(?::name, 'pgoutput'"
                            + (failover ? ", failover => TRUE)" : ")"),
                    slot);
        } catch (SQLException e) {
            if (sql.rows(SLOT, slot).isEmpty()) {
                throw new OutboxException(
                        "It cannot create the replication slot " + slot
                                + ", which needs room under max_replication_slots, and open transactions to end",
                        e);
            }
        }
    }

    private void checkPublication(Queries sql, List<String> table) throws SQLException {
        if (!sql.value(PUBLISHED, publication, table.get(0), table.get(1)).equals("t")) {
            throw new OutboxException(
                    "The publication %s does not publish the inserts of %s. Rows that are written while it does not are missed"
                            .formatted(publication, String.join(".", table)));
        }
    }

    private long confirmed(Queries sql) throws SQLException {
        List<String> found = sql.rows(SLOT, slot).stream()
                .findAny()
                .orElseThrow(() -> DatabaseLog.lostPlace("the replication slot " + slot + " is gone"));
        if (!found.get(2).equals("t")) {
            throw new OutboxException(
                    "The replication slot " + slot
                            + " is of another database, or has another plug-in than pgoutput. Give the connector another slot.name");
        }
        if (found.get(0).isEmpty()) {
            throw new OutboxException(
                    "The replication slot " + slot + " is still being created, which waits for open transactions");
        }
        if (!found.get(1).equals("t")) {
            throw DatabaseLog.lostPlace(
                    "PostgreSQL has invalidated the replication slot " + slot + ", which must be dropped");
        }
        return Long.parseLong(found.get(0));
    }

    @Override
    public void check(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            checkServer(sql);
            long ours = (Long) requireNonNull(offset.get("lsn"));
            // The server would go on from the slot's position without a word.
            if (confirmed(sql) > ours) {
                throw DatabaseLog.lostPlace(
                        "the replication slot " + slot
                                + " is ahead of the outbox's log, so it was made anew or read by another, or the log was restored");
            }
            if (Long.parseLong(sql.value("SELECT pg_current_wal_lsn() - '0/0'")) < ours) {
                throw DatabaseLog.lostPlace(
                        "the database is behind the outbox's log, so it was restored or has failed over");
            }
            checkPublication(sql, sql.table(TABLE, settings.table()));
        }
    }

    @Override
    public void watch(Map<String, Object> offset) throws SQLException {
        check(offset);
        try (Queries sql = connect()) {
            sql.rows(NUDGE, slot);
        }
    }

    @Override
    public OptionalLong lag(Map<String, Object> offset) throws SQLException {
        try (Queries sql = connect()) {
            String kept = sql.value(
                    "SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = ?", slot);
            return kept.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(kept));
        }
    }

    @Override
    public Map<String, Object> restartPoint(SourceRecord record, Map<String, Object> last) {
        return record.sourceOffset().get("lsn_commit") instanceof Long commit
                        && commit > (Long) requireNonNull(last.get("lsn"))
                ? Map.of("lsn", commit)
                : last;
    }

    /** Before its first commit, the connector would confirm a row's own position, and put the slot ahead of ours. */
    @Override
    public boolean needsAcknowledging(Map<String, ?> record) {
        return record.containsKey("lsn_commit");
    }
}

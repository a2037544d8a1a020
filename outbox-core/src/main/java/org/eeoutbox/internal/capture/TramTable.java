package org.eeoutbox.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.format.Foreign;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.receive.Received;
import org.eeoutbox.internal.receive.SourceReader;
import org.eeoutbox.internal.tail.CapturedRow;
import org.jspecify.annotations.Nullable;

/**
 * Polls Eventuate Tram's message table, and sets a row's {@code published} in the transaction that appends it.
 *
 * <p>That flag is the whole position, so a row is found however late it commits.
 */
final class TramTable implements Captured {
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int MOST_COUNTED = 100_000;

    private final CaptureSettings capture;
    private final Database database;
    private final RelaySettings settings;
    private final Clock clock;
    private final CapturedEvents events;

    /** Not quoted, as in Tram's own statements. The tab keeps a name that starts with outbox_ out of our schema. */
    private final String table;

    private record Row(Object key, Received event) {}

    TramTable(CaptureSettings capture, Database database, RelaySettings settings, Clock clock) {
        this.capture = capture;
        this.database = database;
        this.settings = settings;
        this.clock = clock;
        events = new CapturedEvents(capture);
        table = "\t"
                + (capture.table().contains("-")
                        ? Stream.of(capture.table().split("\\."))
                                .map(database.dialect()::quote)
                                .collect(Collectors.joining("."))
                        : capture.table());
    }

    @Override
    public String begin() {
        hasDatabaseIds();
        return "published";
    }

    /** Also checks the columns and the rights. */
    private boolean hasDatabaseIds() {
        boolean numbered = use(sql -> {
            sql.columns(
                    "SELECT id, destination, headers, payload, published, creation_time FROM" + table + " WHERE 1 = 0");
            sql.update("UPDATE" + table + " SET published = 1 WHERE 1 = 0");
            return sql.columns("SELECT * FROM" + table + " WHERE 1 = 0").contains("dbid");
        });
        if (numbered && capture.outboxId() == null) {
            throw new OutboxException(
                    "The ids of %s are made from dbid and the CDC service's outbox id. Set outbox.capture.%s.outbox-id to that number, since consumers skip an id that they know"
                            .formatted(capture.table(), capture.name()));
        }
        return numbered;
    }

    /** A fault of this table stalls the capture, and is no outage of the outbox's database. */
    private <T> T use(Database.Work<T> work) {
        try {
            return database.autoCommit(work);
        } catch (DatabaseException e) {
            throw new OutboxException(
                    "The capture needs Tram's table %s in the outbox's database, and the rights SELECT and UPDATE on it. %s"
                            .formatted(capture.table(), e.getMessage()));
        }
    }

    @Override
    public OptionalLong backlog(String position) {
        return OptionalLong.of(use(sql -> sql.number(
                "SELECT COUNT(*) FROM (SELECT 1 FROM" + table + " WHERE published = 0 LIMIT ?) waiting",
                MOST_COUNTED)));
    }

    @Override
    public SourceReader open(String position) {
        return new Poller(position, hasDatabaseIds());
    }

    private CapturedRow read(ResultSet row, boolean numbered) throws SQLException {
        String destination = row.getString("destination");
        String payload = row.getString("payload");
        String json = requireNonNullElse(row.getString("headers"), "{}");
        Map<String, @Nullable String> headers;
        String flaw = null;
        try {
            headers = Foreign.texts(json);
        } catch (OutboxException e) {
            headers = new HashMap<>(Map.of("headers", json));
            flaw = e.getMessage();
        }
        headers.putIfAbsent(
                "ID",
                numbered ? "%016x-%016x".formatted(row.getLong("dbid"), capture.outboxId()) : row.getString("id"));
        String id = headers.get("ID");
        String key = headers.get("PARTITION_ID");
        Map<String, @Nullable String> known = headers;
        String type = Stream.of("event-type", "command_type", "reply_type")
                .flatMap(name -> Stream.ofNullable(known.get(name)))
                .findFirst()
                .orElse(null);
        return new CapturedRow(
                destination,
                id,
                type,
                key,
                key,
                headers,
                payload == null ? null : payload.getBytes(UTF_8),
                Instant.ofEpochMilli(row.getLong("creation_time")),
                headers.get("traceparent"),
                flaw);
    }

    private final class Poller implements SourceReader {
        private final String position;
        private final boolean numbered;
        private final String key;
        private final Deque<Row> read = new ArrayDeque<>();
        private final List<Object> taken = new ArrayList<>();

        Poller(String position, boolean numbered) {
            this.position = position;
            this.numbered = numbered;
            key = numbered ? "dbid" : "id";
        }

        @Override
        public @Nullable Received next(Duration wait) {
            // Until they are marked, the rows that were taken would be read again.
            if (read.isEmpty() && taken.isEmpty()) {
                read.addAll(use(this::poll));
                if (read.isEmpty()) {
                    clock.sleep(Collections.min(List.of(wait, PAUSE)));
                }
            }
            Row row = read.poll();
            if (row == null) {
                return null;
            }
            taken.add(row.key());
            return row.event();
        }

        /** The sizes come first, so that a batch of large rows is never loaded whole. */
        private List<Row> poll(Sql sql) throws SQLException {
            List<Map.Entry<Object, Integer>> due = database.dialect()
                    .listGuarded(
                            sql,
                            "SELECT %1$s, OCTET_LENGTH(CONCAT(payload, '')) FROM%2$s WHERE published = 0 ORDER BY published, %1$s LIMIT ?"
                                    .formatted(key, table),
                            row -> Map.entry(row.getObject(1), row.getInt(2)),
                            settings.batchEvents());
            List<Object> keys = Sizes.within(due, Map.Entry::getValue, settings.batchBytes()).stream()
                    .map(Map.Entry::getKey)
                    .toList();
            return keys.isEmpty()
                    ? List.of()
                    : database.dialect()
                            .listGuarded(
                                    sql,
                                    "SELECT * FROM%2$s WHERE %1$s = ANY (?) ORDER BY %1$s".formatted(key, table),
                                    row -> new Row(row.getObject(key), events.of(read(row, numbered))),
                                    parameter(keys));
        }

        private Object parameter(List<Object> keys) {
            return numbered
                    ? Sql.longs(
                            keys.stream().map(one -> ((Number) one).longValue()).toList())
                    : Sql.texts(keys.stream().map(Object::toString).toList());
        }

        @Override
        public void onAppend(Sql sql) throws SQLException {
            // Not "published = 0", which could draw the plan to the index of all waiting rows.
            String mark =
                    "UPDATE%2$s SET published = 1 WHERE %1$s = ANY (?) AND published + 0 = 0".formatted(key, table);
            if (sql.update(mark, parameter(taken)) != taken.size()) {
                throw new OutboxException("Something else marks or deletes the unpublished rows of " + capture.table()
                        + ". Stop Eventuate's CDC service");
            }
        }

        @Override
        public void acknowledge() {
            taken.clear();
        }

        @Override
        public String position() {
            return position;
        }
    }
}

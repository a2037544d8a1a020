package org.eeoutbox.internal.ejb.publish;

import jakarta.persistence.EntityManager;
import jakarta.persistence.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.eeoutbox.internal.jdbc.TableName;
import org.eeoutbox.publish.PendingEvent;
import org.jspecify.annotations.Nullable;

/**
 * Inserts a transaction's events in their order.
 *
 * <p>EclipseLink inserts the entities of a flush in hash order, so each would need a flush and a round trip of its own. Several
 * therefore share a native statement.
 */
final class Inserts {
    private static final int MAX_ROWS = 32;
    /** With larger ones the round trip does not count, and a statement could pass MariaDB's limit. */
    private static final int MAX_ROW_LENGTH = 16 << 10;

    private final Map<String, Function<PendingEvent, @Nullable Object>> columns = new LinkedHashMap<>();
    private final String start;

    Inserts(TableName table) {
        columns.put("event_id", PendingEvent::getId);
        columns.put("topic", PendingEvent::getTopic);
        columns.put("event_type", PendingEvent::getType);
        columns.put("event_key", PendingEvent::getKey);
        columns.put("tenant", PendingEvent::getTenant);
        columns.put("source", PendingEvent::getSource);
        columns.put("payload_version", PendingEvent::getPayloadVersion);
        columns.put("traceparent", PendingEvent::getTraceparent);
        columns.put("content_type", PendingEvent::getContentType);
        columns.put("headers", PendingEvent::getHeaders);
        columns.put("payload", PendingEvent::getText);
        columns.put("payload_bytes", PendingEvent::getBytes);
        columns.put("due_epoch_ms", PendingEvent::getDueEpochMillis);
        if (table.takesSize()) {
            columns.put("size_bytes", PendingEvent::getSizeBytes);
        }
        start = "INSERT INTO %s (%s) VALUES ".formatted(table.inSql(), String.join(", ", columns.keySet()));
    }

    void run(EntityManager entities, List<PendingEvent> events) {
        for (int done = 0; done < events.size(); ) {
            long small = events.subList(done, events.size()).stream()
                    .limit(MAX_ROWS)
                    .takeWhile(Inserts::isSmall)
                    .count();
            // A power of two, so that few statements take up room in the application's caches.
            int rows = Math.max(1, (int) Long.highestOneBit(small));
            if (rows == 1) {
                entities.persist(events.get(done));
                entities.flush();
                entities.clear();
            } else {
                together(entities, events.subList(done, done + rows));
            }
            done += rows;
        }
    }

    private static boolean isSmall(PendingEvent event) {
        String text = event.getText();
        byte[] bytes = event.getBytes();
        return (text == null ? 0 : text.length()) + (bytes == null ? 0 : bytes.length) <= MAX_ROW_LENGTH;
    }

    private void together(EntityManager entities, List<PendingEvent> events) {
        var rows = new StringJoiner(", ", start, "");
        var values = new ArrayList<Object>();
        for (PendingEvent event : events) {
            var row = new StringJoiner(", ", "(", ")");
            for (Function<PendingEvent, @Nullable Object> column : columns.values()) {
                Object value = column.apply(event);
                // A null parameter has no type here, and PostgreSQL would refuse the provider's guess.
                row.add(value == null ? "NULL" : "?");
                if (value != null) {
                    values.add(value);
                }
            }
            rows.add(row.toString());
        }
        Query insert = entities.createNativeQuery(rows.toString());
        for (int index = 0; index < values.size(); index++) {
            insert.setParameter(index + 1, values.get(index));
        }
        insert.executeUpdate();
    }
}

package org.eeoutbox.internal.receive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.jdbc.Column;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.LogRows;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** Writes a batch at the end of the log. */
record Append(List<Received> batch) {

    int size() {
        return batch.size();
    }

    Set<String> topics() {
        return batch.stream().map(received -> received.event().topic()).collect(Collectors.toSet());
    }

    /** Without an origin the events are this outbox's own. It is the last thing that its transaction does. */
    void run(Sql sql, Dialect dialect, @Nullable String origin) throws SQLException {
        Instant now = sql.time();
        List<Column<?>> columns = List.of(
                column("event_id", UUID.class, row -> row.event().id()),
                text("topic", RawEvent::topic),
                text("event_type", RawEvent::type),
                text("event_key", RawEvent::key),
                text("tenant", RawEvent::tenant),
                text("source", RawEvent::source),
                text("payload_version", RawEvent::payloadVersion),
                text("traceparent", RawEvent::traceparent),
                text("content_type", event -> payload(event).contentType()),
                text("headers", RawEvent::headers),
                text(
                        "payload",
                        event -> payload(event).isText() ? payload(event).text() : null),
                column(
                        "payload_bytes",
                        byte[].class,
                        row -> payload(row.event()).isText()
                                ? null
                                : payload(row.event()).bytes()),
                column("size_bytes", Long.class, row -> (long) row.size()),
                column("created_at", Instant.class, row -> requireNonNullElse(row.time(), now)),
                column("unsent_since", Instant.class, row -> now),
                text("origin", event -> origin));
        dialect.appendToLog(sql, new LogRows(columns));
    }

    private static Payload payload(RawEvent event) {
        return requireNonNull(event.payload());
    }

    private Column<String> text(String name, Function<RawEvent, @Nullable String> value) {
        return column(name, String.class, row -> value.apply(row.event()));
    }

    private <T> Column<T> column(String name, Class<T> type, Function<Received, @Nullable T> value) {
        var values = new ArrayList<@Nullable T>(batch.size());
        batch.forEach(row -> values.add(value.apply(row)));
        return new Column<>(name, type, values);
    }
}

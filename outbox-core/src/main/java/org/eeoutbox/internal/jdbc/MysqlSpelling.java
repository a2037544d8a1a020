package org.eeoutbox.internal.jdbc;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The few standard phrases of the shared statements that MariaDB and MySQL spell otherwise. */
final class MysqlSpelling {
    private static final Pattern ANY = Pattern.compile("= ANY (?)", Pattern.LITERAL);
    private static final Pattern TO_TEXT = Pattern.compile("CAST\\(([\\w.?]+) AS (?:UUID|VARCHAR)\\)");

    private MysqlSpelling() {}

    /** Times are stored in UTC, whatever the session's zone, and ids as text. An array becomes a list of parameters. */
    static String text(String standard, List<?> values) {
        String text = TO_TEXT.matcher(standard)
                .replaceAll("$1")
                .replace(Sql.LATER, "CURRENT_TIMESTAMP + INTERVAL ? * 1000 MICROSECOND")
                .replace(Sql.EARLIEST, "TIMESTAMP '1000-01-01 00:00:00'")
                .replace("CURRENT_TIMESTAMP", "UTC_TIMESTAMP(6)");
        Iterator<Integer> sizes = values.stream()
                .flatMap(value -> value instanceof Object[] array ? Stream.of(array.length) : Stream.empty())
                .iterator();
        return ANY.matcher(text).replaceAll(any -> {
            int size = sizes.next();
            return size == 0 ? "IN (NULL)" : "IN (?" + ",?".repeat(size - 1) + ")";
        });
    }

    static List<?> parameters(List<?> values) {
        return values.stream()
                .flatMap(value -> value instanceof Object[] array ? Stream.of(array) : Stream.of((Object) value))
                .map(MysqlSpelling::parameter)
                .toList();
    }

    private static @Nullable Object parameter(@Nullable Object value) {
        if (value instanceof Instant time) {
            return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        }
        return value instanceof UUID id ? id.toString() : value;
    }
}

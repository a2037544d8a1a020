package org.eeoutbox.status;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which scheduled events are meant. Each part that is not null must match exactly. */
public record ScheduledFilter(
        @Nullable String topic,
        @Nullable String type,
        @Nullable String key,
        @Nullable String tenant,
        @Nullable List<UUID> ids) {
    public static ScheduledFilter ofIds(List<UUID> ids) {
        return new ScheduledFilter(null, null, null, null, List.copyOf(ids));
    }
}

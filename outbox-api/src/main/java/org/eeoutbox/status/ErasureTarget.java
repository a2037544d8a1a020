package org.eeoutbox.status;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** The events to erase. Each part that is not null must match. */
@SuppressWarnings("serial") // The lists are copies of the JDK's own.
public record ErasureTarget(
        @Nullable List<UUID> ids,
        @Nullable List<String> keys,
        @Nullable String tenant,
        @Nullable String topic) implements Serializable {

    public ErasureTarget {
        if (ids == null && keys == null && tenant == null) {
            throw new OutboxException("Give the event ids, the keys or the tenant to erase");
        }
        for (List<?> list : Arrays.asList(ids, keys)) {
            if (list != null && (list.isEmpty() || list.size() > Paging.MAX_LIMIT)) {
                throw new OutboxException("A list of ids or keys must have 1 to " + Paging.MAX_LIMIT + " of them");
            }
        }
        ids = ids == null ? null : List.copyOf(ids);
        keys = keys == null ? null : List.copyOf(keys);
        if (keys != null) {
            keys.forEach(key -> Text.check("key", key, EventRules.MAX_NAME_LENGTH));
        }
    }

    public static ErasureTarget ofIds(UUID... ids) {
        return new ErasureTarget(List.of(ids), null, null, null);
    }

    /** In every topic, unless {@link #inTopic} follows. */
    public static ErasureTarget ofKeys(String... keys) {
        return new ErasureTarget(null, List.of(keys), null, null);
    }

    public static ErasureTarget ofTenant(String tenant) {
        return new ErasureTarget(null, null, tenant, null);
    }

    public ErasureTarget inTopic(String only) {
        return new ErasureTarget(ids, keys, tenant, only);
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "ErasureTarget";
    }
}

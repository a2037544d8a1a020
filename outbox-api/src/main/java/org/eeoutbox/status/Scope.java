package org.eeoutbox.status;

import java.util.Arrays;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** A part of the log. Each set that is not null must hold the event's value. */
public record Scope(
        @Nullable Set<String> topics,
        @Nullable Set<String> types,
        @Nullable Set<String> tenants) {
    public static final Scope ALL = new Scope(null, null, null);

    private static final int MAX_NAMES = 200;

    public Scope {
        for (Set<String> names : Arrays.asList(topics, types, tenants)) {
            if (names != null && (names.isEmpty() || names.size() > MAX_NAMES)) {
                throw new OutboxException("A list of topics, types or tenants must have 1 to " + MAX_NAMES + " names");
            }
        }
    }

    public boolean has(String topic, String type, @Nullable String tenant) {
        return has(topics, topic) && has(types, type) && has(tenants, tenant);
    }

    private static boolean has(@Nullable Set<String> names, @Nullable String name) {
        return names == null || (name != null && names.contains(name));
    }

    /** Refuses what is outside this scope, since an empty feed would hide the mistake. */
    public Scope narrow(Scope asked) {
        return new Scope(
                narrow("topic", topics, asked.topics),
                narrow("type", types, asked.types),
                narrow("tenant", tenants, asked.tenants));
    }

    private static @Nullable Set<String> narrow(
            String what, @Nullable Set<String> allowed, @Nullable Set<String> asked) {
        if (asked == null) {
            return allowed;
        }
        for (String name : asked) {
            if (!has(allowed, name)) {
                throw new Refusal(Refusal.Kind.FORBIDDEN, "You may not read the " + what + " " + Text.quote(name));
            }
        }
        return asked;
    }
}

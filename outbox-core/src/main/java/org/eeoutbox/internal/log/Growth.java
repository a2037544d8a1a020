package org.eeoutbox.internal.log;

import java.util.Set;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** The kinds of events that the log has gained, up to a head. */
public record Growth(long head, Set<Kind> kinds) {
    public record Kind(String topic, String type, @Nullable String tenant) {}

    public boolean concerns(Scope scope) {
        return kinds.stream().anyMatch(kind -> scope.has(kind.topic(), kind.type(), kind.tenant()));
    }
}

package org.eeoutbox.internal.feed;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.status.Scope;

/**
 * How far searches that found nothing have got. A reader that has only an event's id cannot be told, and would otherwise
 * start over at each request.
 */
final class EmptySearches {
    private static final int MAX_SEARCHES = 200;

    private final Map<Start, Reached> reached = new LinkedHashMap<>();

    private record Start(Scope scope, long position) {}

    /** The time tells whether the position is still that of the same history. */
    record Reached(long position, Instant loggedAt) {}

    synchronized Optional<Reached> find(Scope scope, long from) {
        return Optional.ofNullable(reached.get(new Start(scope, from)));
    }

    synchronized void note(Scope scope, long from, Reached end) {
        var start = new Start(scope, from);
        reached.remove(start);
        reached.put(start, end);
        if (reached.size() > MAX_SEARCHES) {
            reached.remove(reached.keySet().iterator().next());
        }
    }
}

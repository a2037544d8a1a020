package org.eeoutbox.internal.node;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.Duty;

/** What is failing on this node. Thread-safe, and never blocks for long. */
public final class Troubles {
    private static final int MAX_TROUBLES = 100;

    private final Map<Key, Failing> failing = new LinkedHashMap<>();

    private record Key(Duty duty, String subject) {}

    private record Failing(String reason, long sinceNanos, boolean shown) {}

    /** A trouble without its time, since a node's clock is never compared with the database's. */
    public record Current(Duty duty, String reason, Duration age) {}

    /** It shows from the second failure in a row, since one alone is most often a connection that has been replaced. */
    public synchronized void failed(Duty duty, Throwable error) {
        var key = new Key(duty, "");
        put(key, Failure.of(error).summary(), failing.containsKey(key));
    }

    /** Shows at once. A duty has one trouble for each subject. */
    public synchronized void raise(Duty duty, String subject, String reason) {
        put(new Key(duty, subject), Failure.of(reason).summary(), true);
    }

    private void put(Key key, String reason, boolean shown) {
        Failing before = failing.get(key);
        if (before != null || key.subject().isEmpty() || failing.size() < MAX_TROUBLES) {
            failing.put(key, new Failing(reason, before == null ? System.nanoTime() : before.sinceNanos(), shown));
        }
    }

    public void passed(Duty duty) {
        passed(duty, "");
    }

    public synchronized void passed(Duty duty, String subject) {
        failing.remove(new Key(duty, subject));
    }

    public synchronized List<Current> current() {
        long now = System.nanoTime();
        return failing.entrySet().stream()
                .filter(entry -> entry.getValue().shown())
                .map(entry -> new Current(
                        entry.getKey().duty(),
                        entry.getValue().reason(),
                        Duration.ofNanos(now - entry.getValue().sinceNanos())))
                .toList();
    }
}

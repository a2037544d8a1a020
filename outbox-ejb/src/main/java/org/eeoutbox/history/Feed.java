package org.eeoutbox.history;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;
import org.eeoutbox.store.LogPage;
import org.eeoutbox.store.Logged;
import org.eeoutbox.store.Store;
import org.eeoutbox.store.Tokens;

/** Reads pages of the log for consumers. */
public final class Feed {
    public static final int MAX_EVENTS = 1000;

    /** A page ends with the event that reaches this size. */
    private static final int MAX_BYTES = 1 << 20;

    /** Readers share the application's pool, and must leave most of it to the application. */
    private final Semaphore connections = new Semaphore(4, true);

    private final Store store;
    private final HeadWatch watch;

    /** Where a reader stands, and what it can tell from an answer. */
    public record Cursor(long position, Reader reader) {
        public Cursor at(long later) {
            return new Cursor(later, reader);
        }
    }

    public enum Reader {
        /** It follows the link, so an empty page can still take it further. */
        BY_POSITION,
        /** It has given no cursor, and may be of either kind. */
        NEW,
        /** It goes on after the last id that it got, and takes an empty page for the end. */
        BY_ID
    }

    public Feed(Store store, Executor threads) {
        this.store = store;
        watch = new HeadWatch(store.log(), threads);
    }

    public HeadWatch watch() {
        return watch;
    }

    public Optional<Tokens.Holder> holder(String token) {
        return inTurn(() -> store.tokens().holder(token));
    }

    public void hasRead(Tokens.Holder holder, long position) {
        inTurn(() -> {
            store.tokens().hasRead(holder, position);
            return true;
        });
    }

    public Cursor earliest(Scope scope) {
        return new Cursor(inTurn(() -> store.log().start(scope)), Reader.NEW);
    }

    public Cursor head() {
        return new Cursor(inTurn(store.log()::head), Reader.BY_POSITION);
    }

    public Cursor from(Scope scope, Instant time) {
        return new Cursor(inTurn(() -> store.log().before(scope, time)), Reader.BY_POSITION);
    }

    public Cursor after(Scope scope, UUID id) {
        Optional<Long> position = inTurn(() -> store.log().positionOf(id));
        if (position.isEmpty()) {
            long purged = earliest(scope).position();
            throw purged > 0 ? new HistoryGone(purged) : new OutboxException("There is no event " + id + " in the log");
        }
        return new Cursor(position.get(), Reader.BY_ID);
    }

    public LogPage read(Scope scope, Cursor cursor, int limit) {
        LogPage page = next(scope, cursor, limit);
        return cursor.reader() == Reader.BY_ID && !page.events().isEmpty() ? endingInANewId(scope, cursor, page) : page;
    }

    private LogPage next(Scope scope, Cursor cursor, int limit) {
        for (long after = cursor.position(); ; ) {
            long from = after;
            LogPage page = inTurn(() -> store.log().read(scope, from, limit, MAX_BYTES));
            if (!page.events().isEmpty() || page.through() == page.head() || cursor.reader() == Reader.BY_POSITION) {
                return page;
            }
            after = page.through();
        }
    }

    /**
     * A correction has its original's id, which as a cursor means the original. A reader that went on from there would get the
     * same page for ever. So a correction is served to it only once a later event can follow it.
     */
    private LogPage endingInANewId(Scope scope, Cursor cursor, LogPage first) {
        var repeats = new ArrayList<Logged>();
        for (LogPage page = first; ; page = next(scope, cursor.at(page.through()), 1)) {
            List<Logged> events = page.events();
            if (events.isEmpty()) {
                return new LogPage(List.of(), cursor.position(), page.head());
            }
            Set<Long> firsts = inTurn(() -> store.log()
                    .firstPositions(events.stream().map(row -> row.event().id()).toList()));
            for (int end = events.size(); end > 0; end--) {
                if (firsts.contains(events.get(end - 1).position())) {
                    repeats.addAll(events.subList(0, end));
                    return new LogPage(
                            repeats,
                            end == events.size()
                                    ? page.through()
                                    : events.get(end - 1).position(),
                            page.head());
                }
            }
            repeats.addAll(events);
            if (repeats.size() > 2 * MAX_EVENTS
                    || repeats.stream().mapToLong(Logged::size).sum() > 32L * MAX_BYTES) {
                throw new Refusal(
                        Refusal.Kind.WRONG_STATE,
                        "Too many corrections follow to be read after an id. Go on with after=" + cursor.position());
            }
        }
    }

    private <T> T inTurn(Supplier<T> query) {
        connections.acquireUninterruptibly();
        try {
            return query.get();
        } finally {
            connections.release();
        }
    }
}

package org.eeoutbox.internal.feed;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.LogPage;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.TooLarge;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;

/** Reads pages of the log for consumers. */
public final class Feed {
    public static final int MAX_EVENTS = 1000;

    /** A page ends before the event that would pass this size, unless that is its first. */
    private static final int MAX_BYTES = 1 << 20;

    /** Readers share the application's pool, and must leave most of it to the application. */
    private final Semaphore connections = new Semaphore(4, true);

    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final EmptySearches searches = new EmptySearches();
    private final Log log;
    private final Tokens tokens;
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

    public Feed(Log log, Tokens tokens, Executor threads) {
        this.log = log;
        this.tokens = tokens;
        watch = new HeadWatch(log, threads);
    }

    public HeadWatch watch() {
        return watch;
    }

    public Optional<Tokens.Holder> holder(String token) {
        return inTurn(() -> tokens.holder(token));
    }

    /**
     * Reads a page for a token's holder, and notes how far it has come.
     *
     * @param given the position that the reader itself gave, or 0
     */
    public LogPage readAs(Tokens.Holder holder, long given, Scope scope, Cursor from, int limit, Memory.Share memory) {
        holder.requireTrusted(given);
        LogPage page;
        try {
            page = read(scope, from, limit, memory);
        } catch (HistoryGone gone) {
            // The answer sends the reader further, and that cursor must not be taken for one from before a restore.
            note(holder, given, given, true);
            throw gone;
        }
        // What it has asked past, it has dealt with.
        long position =
                page.events().isEmpty() ? page.through() : page.events().get(0).position() - 1;
        note(holder, given, position, page.through() > from.position());
        return page;
    }

    private void note(Tokens.Holder holder, long given, long position, boolean further) {
        inTurn(() -> {
            tokens.hasRead(holder, given, position, further);
            return true;
        });
    }

    public Cursor earliest(Scope scope) {
        return new Cursor(inTurn(() -> log.start(scope)), Reader.NEW);
    }

    public Cursor head() {
        return new Cursor(inTurn(log::head), Reader.BY_POSITION);
    }

    public Cursor from(Scope scope, Instant time) {
        return new Cursor(inTurn(() -> log.before(scope, time)), Reader.BY_POSITION);
    }

    public Cursor after(Scope scope, UUID id) {
        Optional<Long> position = inTurn(() -> log.positionOf(id));
        if (position.isEmpty()) {
            long purged = earliest(scope).position();
            throw purged > 0 ? new HistoryGone(purged) : new OutboxException("There is no event " + id + " in the log");
        }
        return new Cursor(position.get(), Reader.BY_ID);
    }

    /** The claim holds the page's memory until the caller has written it. */
    public LogPage read(Scope scope, Cursor cursor, int limit, Memory.Share memory) {
        LogPage page = memory.read(
                MAX_BYTES, bytes -> next(scope, cursor, limit, bytes), found -> Logged.sizeOf(found.events()));
        return cursor.reader() == Reader.BY_ID && !page.events().isEmpty()
                ? endingInANewId(scope, cursor, page, memory)
                : page;
    }

    private LogPage next(Scope scope, Cursor cursor, int limit, long bytes) {

        if (cursor.reader() == Reader.BY_POSITION) {
            return inTurn(() -> log.read(scope, cursor.position(), limit, bytes));
        }
        return inTurn(() -> {
            long after = searches.find(scope, cursor.position())
                    .filter(end -> log.loggedAt(end.position()).equals(Optional.of(end.loggedAt())))
                    .map(EmptySearches.Reached::position)
                    .orElse(cursor.position());
            LogPage page = log.read(scope, after, limit, bytes);
            if (page.events().isEmpty() && page.through() > after) {
                log.loggedAt(page.through())
                        .ifPresent(time -> searches.note(
                                scope, cursor.position(), new EmptySearches.Reached(page.through(), time)));
            }
            return page;
        });
    }

    /**
     * A correction has its original's id, which as a cursor means the original. A reader that went on from there would get the
     * same page for ever. So a correction is served to it only once a later event can follow it.
     */
    private LogPage endingInANewId(Scope scope, Cursor cursor, LogPage first, Memory.Share memory) {
        var repeats = new ArrayList<Logged>();
        for (LogPage page = first; ; page = another(scope, cursor.at(page.through()), Logged.sizeOf(repeats), memory)) {
            List<Logged> events = page.events();
            if (events.isEmpty()) {
                return new LogPage(List.of(), cursor.position(), page.head());
            }
            Set<Long> firsts = inTurn(() -> log.firstPositions(
                    events.stream().map(row -> row.event().id()).toList()));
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
            if (repeats.size() > 2 * MAX_EVENTS || Logged.sizeOf(repeats) > 8L * MAX_BYTES) {
                throw new Refusal(
                        Refusal.Kind.WRONG_STATE,
                        "Too many corrections follow to be read after an id. Go on with after=" + cursor.position());
            }
        }
    }

    /** Reads one event more, beside those that the claim already holds. */
    private LogPage another(Scope scope, Cursor cursor, long held, Memory.Share memory) {
        memory.require(held + MAX_BYTES);
        try {
            return next(scope, cursor, 1, MAX_BYTES);
        } catch (TooLarge large) {
            memory.require(held + large.size());
            return next(scope, cursor, 1, large.size());
        }
    }

    private <T> T inTurn(Supplier<T> query) {
        try {
            if (!connections.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new Refusal(
                        Refusal.Kind.BUSY, "The feed's connections to the database are all in use; try again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(Refusal.Kind.BUSY, "The server is stopping");
        }
        try {
            return query.get();
        } finally {
            connections.release();
        }
    }
}

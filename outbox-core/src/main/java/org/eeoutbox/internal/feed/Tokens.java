package org.eeoutbox.internal.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.LogScan;
import org.eeoutbox.internal.rules.Sha256;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** The feed's consumers. Only a hash of each token is stored. */
public final class Tokens {
    /** Tells our tokens from a container's, and lets a secret scanner find them. */
    public static final String PREFIX = "eeo_";

    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{0,99}");
    private static final int MAX_CONSUMERS = 1000;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Database database;

    /**
     * A consumer's row.
     *
     * @param position null until it has read
     * @param trustedThrough if it has not read since a moment that may have been a restore, the log's head at that moment
     */
    public record Holder(
            String name,
            Scope scope,
            Instant createdAt,
            @Nullable Long position,
            @Nullable Instant readAt,
            boolean readLately,
            @Nullable Long trustedThrough) {
        /** Throws if the cursor is one that this token cannot have been given, unless by a history that is gone. */
        public void requireTrusted(long cursor) {
            if (trustedThrough != null && cursor > trustedThrough) {
                throw HistoryGone.restored(trustedThrough, false);
            }
        }
    }

    public Tokens(Database database) {
        this.database = database;
    }

    /** Returns the token, which cannot be read again. */
    public String create(String name, Scope scope, Actor actor) {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        String token = PREFIX + HexFormat.of().formatHex(secret);
        return database.transaction(sql -> {
            if (sql.number("SELECT COUNT(*) FROM outbox_token") >= MAX_CONSUMERS) {
                throw new OutboxException("There are " + MAX_CONSUMERS + " tokens, which is the limit");
            }
            String insert =
                    "INSERT INTO outbox_token (name, token_hash, topics, tenants, created_at) VALUES (?, ?, ?, ?, CURRENT_TIMESTAMP)";
            if (!database.dialect()
                    .insertIfAbsent(sql, insert, name, hash(token), lines(scope.topics()), lines(scope.tenants()))) {
                throw new Refusal(
                        Refusal.Kind.WRONG_STATE,
                        "The consumer " + name + " has a token. Revoke it, or choose another name");
            }
            String detail = "%s: topics %s; tenants %s".formatted(name, words(scope.topics()), words(scope.tenants()));
            AuditTrail.add(sql, actor, "grant", Subject.described(null, detail));
            return token;
        });
    }

    /** Returns false if there is no such consumer. */
    public boolean revoke(String name, Actor actor) {
        return database.transaction(sql -> {
            boolean found = sql.update("DELETE FROM outbox_token WHERE name = ?", name) > 0;
            if (found) {
                AuditTrail.add(sql, actor, "revoke", Subject.described(null, name));
            }
            return found;
        });
    }

    public Optional<Holder> holder(String token) {
        return database.autoCommit(sql -> holders(sql, new Where("token_hash = ?", hash(token)))).stream()
                .findAny();
    }

    /**
     * Notes a page that has been read. A consumer that is up to date is noted once a minute, and not at each poll.
     *
     * <p>A check for a restore may have come since the holder was read. So a page that takes the reader further always
     * ends such a doubt, unless the check found the log shorter than the reader's cursor.
     *
     * @param cursor the position that the reader gave, or 0
     * @param position what it has dealt with
     * @param further whether the page ends after the position that it began at
     */
    public void hasRead(Holder holder, long cursor, long position, boolean further) {
        if (further
                || !holder.readLately()
                || holder.trustedThrough() != null
                || !Objects.equals(holder.position(), position)) {
            database.autoCommit(sql -> sql.update(
                    "UPDATE outbox_token SET read_position = ?, read_at = CURRENT_TIMESTAMP, trusted_through = CASE WHEN trusted_through < ? THEN trusted_through END WHERE name = ?",
                    position,
                    cursor,
                    holder.name()));
        }
    }

    public List<FeedConsumer> list() {
        return database.autoCommit(sql -> holders(sql, new Where("TRUE"))).stream()
                .map(holder -> database.transaction(sql -> measure(sql, holder)))
                .toList();
    }

    private FeedConsumer measure(Sql sql, Holder holder) throws SQLException {
        Scope scope = holder.scope();
        long purged = Log.purged(sql, scope.topics()).position();
        // What was logged before a new consumer had its token has not been waiting for it.
        long after = holder.position() == null
                ? Math.max(purged, Log.lastBefore(sql, holder.createdAt()))
                : holder.position();
        long head = Head.read(sql);
        LogScan.Found found = new LogScan(sql, database.dialect(), scope)
                .scan(Math.max(after, purged), head, FeedConsumer.MAX_BEHIND);
        List<LogScan.Slot> unread = found.slots();
        Optional<Log.Stamp> first = unread.isEmpty()
                ? Optional.empty()
                : Log.firstAfter(sql, unread.get(0).position() - 1);
        return new FeedConsumer(
                holder.name(),
                sorted(scope.topics()),
                sorted(scope.tenants()),
                holder.createdAt(),
                holder.readAt(),
                holder.position(),
                unread.size(),
                found.through() < head,
                first.map(Log.Stamp::loggedAt).orElse(null),
                after < purged);
    }

    private static List<Holder> holders(Sql sql, Where where) throws SQLException {
        return sql.list(
                "SELECT t.*, read_at > CURRENT_TIMESTAMP - INTERVAL '1' MINUTE AS lately FROM outbox_token t WHERE "
                        + where + " ORDER BY name",
                row -> new Holder(
                        row.getString("name"),
                        new Scope(names(row.getString("topics")), null, names(row.getString("tenants"))),
                        Sql.instant(row, "created_at"),
                        row.getObject("read_position", Long.class),
                        Sql.instantOrNull(row, "read_at"),
                        row.getBoolean("lately"),
                        row.getObject("trusted_through", Long.class)),
                where.values());
    }

    // A token is 256 random bits, so a slow hash would add nothing.
    private static String hash(String token) {
        return HexFormat.of().formatHex(Sha256.create().digest(token.getBytes(UTF_8)));
    }

    private static @Nullable List<String> sorted(@Nullable Set<String> names) {
        return names == null ? null : names.stream().sorted().toList();
    }

    private static @Nullable String lines(@Nullable Set<String> names) {
        return names == null ? null : String.join("\n", names);
    }

    private static String words(@Nullable Set<String> names) {
        return names == null ? "(all)" : String.join(", ", new TreeSet<>(names));
    }

    private static @Nullable Set<String> names(@Nullable String lines) {
        return lines == null ? null : Set.of(lines.split("\n", -1));
    }

    /** A consumer's name as it is stored. */
    public static String fold(String name) {
        String folded = name.strip().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(folded).matches()) {
            throw new OutboxException("The consumer's name " + Text.quote(name)
                    + " is not valid: use 1 to 100 of the characters a-z 0-9 . _ - and start with a letter or digit");
        }
        return folded;
    }
}
